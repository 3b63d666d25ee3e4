#include "api/routes.h"

#include "api/routes/answers.h"

namespace millrace::api {

const std::vector<Route>& routes() {
  using enum Role;
  using enum Route::Kind;
  static const Names pages{"limit", "cursor"};
  static const Names search{"limit", "cursor", "search"};
  static const std::vector<Route> table{
      {"GET", "/", anyone, home_page, page},
      {"GET", "/setup", anyone, setup_page, page},
      {"GET", "/setup.js", anyone, setup_script},
      {"GET", "/page.css", anyone, page_style},
      {"GET", "/oauth/callback", anyone, oauth_callback, page},
      {"GET", "/connect/{token}", anyone, show_link, page},
      {"POST", "/connect/{token}", anyone, follow_link, page},
      {"GET", "/healthz", anyone, show_health},
      {"GET", "/metrics", read, show_metrics},
      {"GET", "/api/v1/openapi.json", anyone, show_openapi},

      {"POST", "/api/v1/setup", anyone, set_up, quick, {}, {"secret", "password"}},
      {"POST", "/api/v1/session", anyone, log_in, quick, {}, {"password"}},
      {"GET", "/api/v1/session", read, show_caller},
      {"DELETE", "/api/v1/session", admin, log_out},
      {"PUT", "/api/v1/password", admin, change_password, quick, {}, {"current", "password"}},
      {"GET", "/api/v1/tokens", admin, list_tokens, quick, pages},
      {"POST", "/api/v1/tokens", admin, create_token, quick, {}, {"name", "role"}},
      {"DELETE", "/api/v1/tokens/{id}", admin, revoke_token},

      {"GET", "/api/v1/platforms", read, list_platforms, quick, pages},
      {"GET", "/api/v1/platforms/{platform}", read, show_platform},
      {"GET", "/api/v1/platforms/{platform}/fields", read, list_fields, quick, {"limit", "cursor", "search", "report"}},
      {"GET", "/api/v1/platforms/{platform}/presets", read, list_presets, quick, search},
      {"GET", "/api/v1/destination-types", read, list_destination_types, quick, pages},

      {"GET", "/api/v1/validation", read, validate, slow},
      {"POST", "/api/v1/test", admin, try_out, slow, {}, {"name"}},
      {"POST", "/api/v1/notifications/{channel}/test", admin, test_notification, slow},
      {"GET", "/api/v1/definitions", read, list_definitions, quick, {"limit", "cursor", "section"}},
      {"GET", "/api/v1/definitions/server", read, show_definition},
      {"PUT", "/api/v1/definitions/server", admin, put_definition, document, {"dry_run"}},
      {"DELETE", "/api/v1/definitions/server", admin, delete_definition, quick, {"dry_run"}},
      {"GET", "/api/v1/definitions/{section}/{name}", read, show_definition},
      {"PUT", "/api/v1/definitions/{section}/{name}", admin, put_definition, document, {"dry_run"}},
      {"DELETE", "/api/v1/definitions/{section}/{name}", admin, delete_definition, quick, {"dry_run"}},

      {"GET", "/api/v1/connections", read, list_connections, quick, pages},
      {"GET", "/api/v1/connections/{connection}", read, show_connection},
      {"GET", "/api/v1/connections/{connection}/accounts", read, list_accounts, slow, search},
      {"PUT", "/api/v1/connections/{connection}/credentials", admin, store_token, slow, {}, {"token"}},
      {"DELETE", "/api/v1/connections/{connection}/credentials", admin, disconnect},
      {"POST", "/api/v1/connections/{connection}/authorisation", admin, begin_authorisation},
      {"POST", "/api/v1/connections/{connection}/link", admin, create_link, quick, {}, {"days"}},

      {"GET", "/api/v1/transfers", read, list_transfers, quick, pages},
      {"GET", "/api/v1/transfers/{transfer}", read, show_transfer},
      {"GET", "/api/v1/transfers/{transfer}/schedule", read, show_schedule, quick, {"next"}},
      {"GET", "/api/v1/transfers/{transfer}/plan", read, show_plan, slow, {"table", "intent", "from", "to"}},
      {"GET", "/api/v1/transfers/{transfer}/tables/{table}/preview", read, preview, slow, {"limit"}},
      {"POST", "/api/v1/transfers/{transfer}/sync", admin, sync, quick, {}, {"tables"}},
      {"POST",
       "/api/v1/transfers/{transfer}/resync",
       admin,
       resync,
       slow,
       {},
       {"tables", "remove", "from", "to", "confirm"}},
      {"POST", "/api/v1/transfers/{transfer}/pause", admin, pause},
      {"POST", "/api/v1/transfers/{transfer}/resume", admin, resume},
      {"POST", "/api/v1/transfers/{transfer}/cancel", admin, cancel_transfer},

      {"GET", "/api/v1/runs", read, list_runs, quick, {"limit", "cursor", "transfer", "status"}},
      {"GET", "/api/v1/runs/{id}", read, show_run},
      {"POST", "/api/v1/runs/{id}/cancel", admin, cancel_run},
      {"GET", "/api/v1/runs/{id}/events", read, stream_run},
      {"GET", "/api/v1/activity", read, show_activity, quick, pages},
      {"GET", "/api/v1/activity/events", read, stream_activity},

      {"POST", "/api/v1/query", read, query, slow, {}, {"sql", "destination", "format", "limit", "timeout_ms"}},
  };
  return table;
}

}  // namespace millrace::api
