#include "api/authentication.h"

#include "api/guards.h"
#include "api/refusal.h"
#include "base/format.h"

namespace millrace::api {
namespace {

std::string cookie_start(Pass::Kind kind) {
  return formatted("millrace_{}=", name_of(kind));
}

// A sibling domain may have set another cookie of the same name.
std::optional<Pass> find_in_cookies(app::Passes& passes, const Request& request, Pass::Kind kind) {
  const std::string start = cookie_start(kind);
  for (const std::string& entry : split(request.header("cookie"), ';')) {
    const std::string_view cookie = trim(entry);
    if (!cookie.starts_with(start)) continue;
    if (auto pass = passes.find(kind, cookie.substr(start.size()))) return pass;
  }
  return std::nullopt;
}

void set_cookie(Reply& reply, Pass::Kind kind, std::string_view secret, std::chrono::seconds lifetime,
                bool https_only) {
  reply.headers.emplace("Set-Cookie",
                        formatted("{}{}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_start(kind), secret,
                                  lifetime.count(), https_only ? "; Secure" : ""));
}

[[noreturn]] void refuse_stranger(const std::string& cause, const std::string& fix) {
  throw Refusal(Reason::unauthenticated, cause, fix, {}, {{"WWW-Authenticate", "Bearer"}});
}

}  // namespace

Pass authenticate(app::Passes& passes, const Request& request) {
  constexpr std::string_view kScheme = "bearer ";
  // Any other scheme is meant for a proxy in front.
  if (const std::string_view given = request.header("authorization"); to_lower(given).starts_with(kScheme)) {
    if (auto token = passes.find(Pass::Kind::token, trim(given.substr(kScheme.size())))) return std::move(*token);
    refuse_stranger("the API token is unknown or revoked", "make one with `millrace token create NAME`");
  }
  auto session = find_in_cookies(passes, request, Pass::Kind::session);
  if (!session) refuse_stranger("you are not logged in", "log in, or send `Authorization: Bearer` and an API token");
  check_fetch_site(request);
  return std::move(*session);
}

void authorise(const Pass& caller, Role needed) {
  if (caller.role >= needed) return;
  throw Refusal(Reason::forbidden, "the API token may only read", "make one with `millrace token create NAME --admin`");
}

std::optional<Pass> recognise_browser(app::Passes& passes, const Request& request) {
  return find_in_cookies(passes, request, Pass::Kind::browser);
}

void set_cookies(Reply& reply, const app::Login& login, bool https_only) {
  set_cookie(reply, Pass::Kind::session, login.session.secret, app::kSessionLifetime, https_only);
  set_cookie(reply, Pass::Kind::browser, login.browser.secret, app::kBrowserLifetime, https_only);
}

void clear_session_cookie(Reply& reply, bool https_only) {
  set_cookie(reply, Pass::Kind::session, "", {}, https_only);
}

}  // namespace millrace::api
