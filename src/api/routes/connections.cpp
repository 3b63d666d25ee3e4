#include "api/pages/page.h"
#include "api/replies.h"
#include "api/routes/answers.h"
#include "api/routes/named.h"
#include "app/connection_views.h"
#include "app/search.h"
#include "app/views.h"
#include "base/format.h"

namespace millrace::api {
namespace {

constexpr Range kLinkDays{1, app::kLongestLinkLife.count(), app::kUsualLinkLife.count()};

// A link's holder is a stranger to the workspace, so what went wrong is told only to the log.
auto with_link(Call& call, const auto& use) {
  try {
    if (auto result = use(call.workspace, call.names.front())) return std::move(*result);
  } catch (const Error& error) {
    call.server.log.write("link_failed", to_diagnostic(error));
    throw Refusal(Reason::conflict, "the link cannot be used at the moment", "tell whoever sent it");
  }
  throw Refusal(Reason::not_found, "the link is wrong, used or expired", "ask whoever sent it for a new one");
}

// Platforms take plain http only to loopback, and each by one of its names.
std::string redirect_uri_for(const Call& call, const std::string& connection) {
  if (auto uri = app::public_redirect_uri(call.workspace)) return std::move(*uri);
  const std::string& url = call.server.local_url;
  if (!url.starts_with("http://127.0.0.1:") && !url.starts_with("http://localhost:")) {
    return formatted("{}{}", url, app::kCallbackPath);
  }
  return app::loopback_redirect_uri(call.workspace, connection, std::stoi(url.substr(url.rfind(':') + 1)));
}

}  // namespace

Reply list_connections(Call& call) {
  return paged(call.query, call.workspace.definitions().connections, [&](const ConnectionDefinition& connection) {
    return app::view(app::credential_status(call.workspace, connection.name));
  });
}

Reply show_connection(Call& call) {
  return json_reply(app::view(app::credential_status(call.workspace, named_connection(call).name)));
}

Reply list_accounts(Call& call) {
  const Names words = search_words(call.query);
  const auto accounts = call.workspace.source(named_connection(call).name).list_accounts(call.stop);
  return paged(call.query, app::search_accounts(accounts, words),
               [](const Account& account) { return app::view(account); });
}

Reply store_token(Call& call) {
  const std::string& name = named_connection(call).name;
  return json_reply(app::view(app::store_token(call.workspace, name, call.body.required_text("token"), call.stop)));
}

Reply disconnect(Call& call) {
  app::disconnect(call.workspace, named_connection(call).name);
  return {.status = kNoContent};
}

Reply begin_authorisation(Call& call) {
  const std::string& name = named_connection(call).name;
  const std::string return_to = redirect_uri_for(call, name);
  const auto begun = app::begin_authorisation(call.workspace, name, return_to);
  return json_reply({{"url", begun.url}, {"redirect_uri", return_to}, {"expires_at", to_text(begun.expires_at)}});
}

Reply create_link(Call& call) {
  const std::string& name = named_connection(call).name;
  return json_reply(app::view(app::create_link(call.workspace, name, Days(call.body.integer("days", kLinkDays)))),
                    kCreated);
}

Reply oauth_callback(Call& call) {
  const auto given = [&](std::string_view name) { return std::string(first_of(call.request.query, name)); };
  const auto end = app::finish_authorisation(
      call.workspace, {given("state"), given("code"), given("error"), given("error_description")}, call.stop);
  if (end.connected) {
    call.server.log.write(Severity::note, "connected", {{"connection", end.connection}});
    return page("Connected", {end.for_browser});
  }
  if (!end.connection.empty()) call.server.log.write("connect_failed", *end.failure, {{"connection", end.connection}});
  Reply reply = page("Not connected", {end.for_browser});
  reply.status = status_of(Reason::bad_request);
  return reply;
}

// Mail scanners and chat programs open links, so only the button begins anything.
Reply show_link(Call& call) {
  const app::LinkOffer offer = with_link(call, app::inspect_link);
  return page("Connect " + offer.platform_name,
              {formatted("Whoever sent you this link asks to read your {0} data. You sign in at {0}, and they do not "
                         "see your password.",
                         offer.platform_name),
               formatted("The link works once, until {} (UTC).", to_text(std::chrono::floor<Days>(offer.expires_at)))},
              R"(<form method="post"><button>Continue</button></form>)");
}

Reply follow_link(Call& call) {
  return {.status = kSeeOther, .headers = {{"Location", with_link(call, app::redeem_link).url}}};
}

}  // namespace millrace::api
