#pragma once

#include "api/call.h"

// One function per route. Each gives its reply or throws.
namespace millrace::api {

// access.cpp
Reply set_up(Call& call);
Reply log_in(Call& call);
Reply show_caller(Call& call);
Reply log_out(Call& call);
Reply change_password(Call& call);
Reply list_tokens(Call& call);
Reply create_token(Call& call);
Reply revoke_token(Call& call);

// catalogue.cpp
Reply list_platforms(Call& call);
Reply show_platform(Call& call);
Reply list_fields(Call& call);
Reply list_presets(Call& call);
Reply list_destination_types(Call& call);

// definitions.cpp
Reply validate(Call& call);
Reply try_out(Call& call);
Reply test_notification(Call& call);
Reply list_definitions(Call& call);
Reply show_definition(Call& call);
Reply put_definition(Call& call);
Reply delete_definition(Call& call);

// connections.cpp
Reply list_connections(Call& call);
Reply show_connection(Call& call);
Reply list_accounts(Call& call);
Reply store_token(Call& call);
Reply disconnect(Call& call);
Reply begin_authorisation(Call& call);
Reply create_link(Call& call);
Reply oauth_callback(Call& call);
Reply show_link(Call& call);
Reply follow_link(Call& call);

// transfers.cpp
Reply list_transfers(Call& call);
Reply show_transfer(Call& call);
Reply show_schedule(Call& call);
Reply show_plan(Call& call);
Reply sync(Call& call);
Reply resync(Call& call);
Reply pause(Call& call);
Reply resume(Call& call);
Reply cancel_transfer(Call& call);

// runs.cpp
Reply list_runs(Call& call);
Reply show_run(Call& call);
Reply cancel_run(Call& call);
Reply stream_run(Call& call);
Reply show_activity(Call& call);
Reply stream_activity(Call& call);

// rows.cpp
Reply preview(Call& call);
Reply query(Call& call);

// server.cpp
Reply show_health(Call& call);
Reply show_metrics(Call& call);
Reply show_openapi(Call& call);
Reply home_page(Call& call);
Reply setup_page(Call& call);
Reply setup_script(Call& call);
Reply page_style(Call& call);

}  // namespace millrace::api
