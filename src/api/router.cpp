#include "api/router.h"

#include <ranges>

#include "api/authentication.h"
#include "api/guards.h"
#include "api/pages/page.h"
#include "api/routes.h"
#include "app/scheduler.h"
#include "base/format.h"

namespace millrace::api {
namespace {

constexpr Metric kRequests{"millrace_http_requests_total", "Requests answered."};
constexpr Metric kRequestSeconds{"millrace_http_request_seconds_total", "Time taken to answer them."};

// What stands in the pattern's `{}`, if the path fits it.
std::optional<Names> match(std::string_view pattern, const std::vector<std::string>& path) {
  Names names;
  auto given = path.begin();
  for (const auto part : pattern.substr(1) | std::views::split('/')) {
    const std::string_view segment(part);
    if (given == path.end() || (segment.starts_with('{') ? given->empty() : *given != segment)) return std::nullopt;
    if (segment.starts_with('{')) names.push_back(*given);
    ++given;
  }
  return given == path.end() ? std::optional(names) : std::nullopt;
}

// One request on its way from the guards to the log.
class Passage {
 public:
  Passage(Shared& server, const Request& request)
      : server_(server),
        request_(request),
        workspace_(server.scheduler.workspace()),
        own_names_{server.host, workspace_->definitions().server.public_url} {}

  Reply run() {
    Reply reply;
    try {
      reply = serve();
    } catch (const std::exception& exception) {
      refusal_ = as_refusal(exception);
      reply = refuse(*refusal_);
    }
    add_security_headers(reply, own_names_);
    record(reply.status);
    return reply;
  }

 private:
  Reply serve() {
    if (request_.fault != 0) throw refuse_unreadable(request_.fault);
    check_host(request_, own_names_);
    check_origin(request_, own_names_);
    Names names = find_route();
    if (route_->role != Role::anyone) {
      caller_ = authenticate(server_.passes, request_);
      authorise(*caller_, route_->role);
    }
    const Request nothing;
    const bool is_page = route_->kind == Route::Kind::page;
    const bool has_keys = !is_page && route_->kind != Route::Kind::document;
    Call call{.server = server_,
              .workspace = *workspace_,
              .request = request_,
              .caller = caller_,
              .names = std::move(names),
              .query = Input::from_query(is_page ? nothing : request_, route_->parameters),
              .body = Input::from_body(has_keys ? request_ : nothing, route_->keys),
              .stop = server_.stopping};
    return route_->kind == Route::Kind::slow ? serve_slowly(call) : route_->answer(call);
  }

  Reply serve_slowly(Call& call) {
    const auto place = server_.slow_calls.take();
    const Deadline deadline(kSlowCallTime, call.stop);
    call.stop = deadline.token();
    return deadline.within([&] { return route_->answer(call); }, "try again later, or use the command line");
  }

  Names find_route() {
    const std::string_view method = request_.method == "HEAD" ? "GET" : std::string_view(request_.method);
    std::vector<std::string_view> allowed;
    for (const Route& route : routes()) {
      auto names = match(route.path, request_.path);
      if (!names) continue;
      if (route.method == method) {
        route_ = &route;
        return std::move(*names);
      }
      allowed.push_back(route.method);
    }
    if (allowed.empty()) throw Refusal(Reason::not_found, "there is nothing here", "see /api/v1/openapi.json");
    throw Refusal(Reason::wrong_method, "this address does not take that method", "use " + join(allowed, " or "), {},
                  {{"Allow", join(allowed, ", ")}});
  }

  [[nodiscard]] Reply refuse(const Refusal& refusal) const {
    const bool is_page = route_ != nullptr && route_->kind == Route::Kind::page;
    Reply reply = is_page ? page("That did not work", {formatted("What happened: {}.", refusal.what()),
                                                       formatted("What to do: {}.", refusal.fix())})
                          : problem(refusal);
    reply.status = status_of(refusal.reason);
    reply.headers = refusal.headers;
    return reply;
  }

  // A path may hold a secret and a method any text, so only the route's own are written.
  void record(int status) const {
    const auto took = std::chrono::steady_clock::now() - start_;
    const std::string route = route_ == nullptr ? "none" : formatted("{} {}", route_->method, route_->path);
    server_.counters.add(kRequests, {{"route", route}, {"status", std::to_string(status)}}, 1);
    server_.counters.add(kRequestSeconds, {{"route", route}}, std::chrono::duration<double>(took).count());

    Log::Details details{{"route", route},
                         {"status", status},
                         {"ms", std::chrono::round<std::chrono::milliseconds>(took).count()},
                         {"client", request_.client}};
    if (caller_) details.emplace_back(name_of(caller_->kind), caller_->id);
    if (refusal_) details.emplace_back("code", std::string(name_of(refusal_->reason)));
    if (refusal_ && refusal_->reason == Reason::internal) {
      server_.log.write("request", to_diagnostic(*refusal_), details);
    } else if (refusal_ || route != "GET /healthz") {
      server_.log.write(refusal_ ? Severity::warning : Severity::note, "request", details);
    }
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Shared& server_;
  const Request& request_;
  std::shared_ptr<app::Workspace> workspace_;
  OwnNames own_names_;
  const Route* route_ = nullptr;
  std::optional<Pass> caller_;
  std::optional<Refusal> refusal_;
};

}  // namespace

Reply answer(Shared& server, const Request& request) {
  return Passage(server, request).run();
}

}  // namespace millrace::api
