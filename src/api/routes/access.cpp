#include "api/authentication.h"
#include "api/replies.h"
#include "api/routes/answers.h"
#include "app/pass_view.h"
#include "app/workspace.h"

namespace millrace::api {
namespace {

bool is_behind_https(const Call& call) {
  return call.workspace.definitions().server.public_url.starts_with("https:");
}

Reply welcome(const Call& call, const app::Login& login) {
  Reply reply = json_reply(app::view(login.session.pass));
  set_cookies(reply, login, is_behind_https(call));
  return reply;
}

// Every try of the password goes through here.
std::optional<app::Login> guess(Call& call, const auto& try_password) {
  const auto known = call.caller ? call.caller : recognise_browser(call.server.passes, call.request);
  const LoginLimit::Guesser guesser{known ? known->id : call.request.client, known.has_value()};
  call.server.login_limit.spend(guesser);
  auto login = try_password();
  if (login) call.server.login_limit.refund(guesser);
  return login;
}

}  // namespace

Reply set_up(Call& call) {
  const std::string secret = call.body.required_text("secret");
  if (const auto login = call.server.passes.set_up(secret, call.body.required_text("password"))) {
    return welcome(call, *login);
  }
  throw Refusal(Reason::forbidden, "the set-up link is wrong, used or expired",
                "`millrace reset-password` gives a new one");
}

Reply log_in(Call& call) {
  const std::string password = call.body.required_text("password");
  if (!call.server.passes.has_password()) {
    throw Refusal(Reason::conflict, "no password has been set",
                  "open the link that `millrace serve` printed, or get one from `millrace reset-password`");
  }
  if (const auto login = guess(call, [&] { return call.server.passes.log_in(password); })) return welcome(call, *login);
  throw Refusal(Reason::unauthenticated, "the password is wrong", "try again, or run `millrace reset-password`");
}

Reply show_caller(Call& call) {
  return json_reply(app::view(*call.caller));
}

Reply log_out(Call& call) {
  if (call.caller->kind != Pass::Kind::session) {
    throw Refusal(Reason::invalid, "an API token has no session to end", "revoke the token instead");
  }
  call.server.passes.log_out(*call.caller);
  Reply reply{.status = kNoContent};
  clear_session_cookie(reply, is_behind_https(call));
  return reply;
}

Reply change_password(Call& call) {
  const std::string current = call.body.required_text("current");
  const std::string password = call.body.required_text("password");
  if (const auto login = guess(call, [&] { return call.server.passes.change_password(current, password); })) {
    return welcome(call, *login);
  }
  throw Refusal(Reason::forbidden, "the current password is wrong", "try again, or run `millrace reset-password`");
}

Reply list_tokens(Call& call) {
  return paged(call.query, call.server.passes.tokens(), [](const Pass& token) { return app::view(token); });
}

Reply create_token(Call& call) {
  const std::string role = call.body.has("role") ? to_lower(call.body.text("role")) : "read";
  if (role != "read" && role != "admin") Input::refuse("role", "`read` or `admin`");
  const auto token = call.server.passes.create_token(call.body.required_text("name"), *parse_keyword<Role>(role));
  return json_reply(app::view(token), kCreated);
}

Reply revoke_token(Call& call) {
  or_not_found([&] { call.server.passes.revoke_token(call.names.front()); });
  return {.status = kNoContent};
}

}  // namespace millrace::api
