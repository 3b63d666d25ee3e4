#include "sources/meta_ads/graph_api.h"

#include "base/format.h"
#include "sources/kit/paging_guard.h"
#include "sources/meta_ads/graph_replies.h"
#include "sources/meta_ads/sign_in.h"

namespace millrace::meta_ads {
namespace {

using kit::Json;

constexpr int kPageSize = 500;  // Meta publishes no maximum; this is the size in common use.

bool is_page(Json body) {
  return body["data"].is_array() && (!body["paging"] || body["paging"].is_object());
}

}  // namespace

GraphApi::GraphApi(const Settings& settings, const SourceContext& context)
    : root_(graph_root(settings)),
      concurrency_(parse_number<int>(setting(settings, "max_concurrency")).value_or(1)),
      client_(context, http::credentials_for(facebook_login(), settings, context), concurrency_) {}

Outcome GraphApi::read_list(const Caller& caller, const std::string& path, const http::Pairs& parameters,
                            LargePage large_page, const OnRows& on_rows) {
  kit::PagingGuard guard;
  std::optional<std::string> cursor = "";  // Unset after the last page.
  const auto take_page = [&](Json page) {
    const auto rows = page["data"].items();
    guard.check_page(rows);
    on_rows(rows);
    // `next` is only a sign that more follows. It could lead anywhere, so the request is rebuilt from the cursor.
    cursor = page["paging"]["next"] ? std::optional(page["paging"]["cursors"]["after"].text()) : std::nullopt;
    if (cursor) guard.check_cursor(*cursor);
  };
  for (int limit = kPageSize; cursor;) {
    http::Request request{.url = path, .parameters = parameters};
    request.parameters.emplace_back("limit", std::to_string(limit));
    if (!cursor->empty()) request.parameters.emplace_back("after", *cursor);
    auto outcome = fetch(caller, std::move(request), is_page, take_page);
    if (outcome) continue;
    if (large_page == LargePage::give_up || limit == 1) return outcome;
    limit /= 2;
  }
  return {};
}

Outcome GraphApi::read_object(const Caller& caller, http::Request request, std::string_view key,
                              const OnObject& on_object) {
  return fetch(caller, std::move(request), [key](Json body) { return static_cast<bool>(body[key]); }, on_object);
}

Outcome GraphApi::fetch(const Caller& caller, http::Request request, const std::function<bool(Json)>& is_answer,
                        const OnObject& on_answer) {
  auto response = responses_.borrow();
  // Borrowed only once there is a reply, so that a few parsers serve all threads and stay in the processor's cache.
  std::optional<http::Pool<kit::JsonParser>::Loan> parser;
  Json body;
  request.url.insert(0, root_);
  http::Call call{.request = std::move(request), .account = caller.account, .stop = caller.stop};
  call.judge = [&](http::Response& reply) {
    body = parser.emplace(parsers_)->parse_in_place(reply.body);
    return judge(reply, body, is_answer(body));
  };
  if (caller.sink != nullptr) call.on_send = [&] { caller.sink->count_api_call(); };
  try {
    client_.send(call, *response);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::too_large) throw;
    return std::unexpected(error);
  }
  if (caller.sink != nullptr) report_version_warning(*response, *caller.sink);
  on_answer(body);
  return {};
}

void GraphApi::report_version_warning(const http::Response& response, RowSink& sink) const {
  const auto warning = response.header("x-ad-api-version-warning");
  if (warning.empty()) return;
  sink.report({.severity = Severity::warning,
               .message = formatted("Meta warns about the API version: \"{}\"", client_.quote(warning)),
               .fix = "set `api_version` to a newer one"});
}

}  // namespace millrace::meta_ads
