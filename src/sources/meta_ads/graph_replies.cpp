#include "sources/meta_ads/graph_replies.h"

#include <re2/re2.h>

#include <algorithm>
#include <initializer_list>

#include "base/format.h"
#include "base/text.h"
#include "http/encoding.h"

namespace millrace::meta_ads {
namespace {

using http::Refusal;
using kit::Json;

constexpr const char* kLater = "run again later";

bool is_one_of(int code, std::initializer_list<int> codes) {
  return std::ranges::contains(codes, code);
}

std::optional<Refusal> as_too_large(const GraphError& error) {
  if (!error.message.contains("reduce the amount of data") &&
      !is_one_of(error.subcode, {1487534, 1504018, 1504038, 1504044, 1504045})) {
    return std::nullopt;
  }
  return Refusal{.kind = ErrorKind::too_large,
                 .cause = "Meta finds the request too large",
                 .fix = "select fewer fields or breakdowns"};
}

std::optional<Refusal> as_throttle(const GraphError& error) {
  const bool whole_app = is_one_of(error.code, {4, 32, 341});
  if (!whole_app && !is_one_of(error.code, {17, 613}) && (error.code < 80000 || error.code > 80014)) {
    return std::nullopt;
  }
  return Refusal{.kind = ErrorKind::throttled,
                 .cause = "Meta's rate limit is reached",
                 .fix = kLater,
                 .scope = whole_app ? http::QuotaScope::connection : http::QuotaScope::account};
}

std::optional<Refusal> as_auth(const GraphError& error) {
  const auto refusal = [](const char* cause, const char* fix = http::kReplaceCredentials) {
    return Refusal{.kind = ErrorKind::auth, .cause = cause, .fix = fix};
  };
  if (error.message.contains("appsecret_proof")) {
    return refusal("Meta wants proof of the app's secret", "set `app_secret` to that of the app that made the token");
  }
  if (!is_one_of(error.code, {102, 104, 190})) return std::nullopt;
  switch (error.subcode) {
    case 458: return refusal("the app was removed from the token's user");
    case 460: return refusal("the access token ended with a change of password");
    case 463: return refusal("the access token has expired");
    default: return refusal("Meta does not accept the access token");
  }
}

std::optional<Refusal> as_permission(const GraphError& error) {
  const bool unseen = error.code == 100 && (error.subcode == 33 || error.message.contains("Missing permissions"));
  if (!unseen && !is_one_of(error.code, {10, 368}) && error.code / 100 != 2) return std::nullopt;
  return Refusal{.kind = ErrorKind::permission,
                 .cause = "the account is gone, or the token may not read it",
                 .fix = "give the token `ads_read` and its user access to the account, or exclude the account"};
}

// The fields that a message says are not served. It may go on to list those that are.
std::string refused_fields(const std::string& message) {
  static const RE2 kPattern(
      R"(nonexisting field \((\w+)\)|(\w+(?:, ?\w+)*) (?:(?:is|are) not valid for fields|field is deprecated))");
  std::string named;
  std::string listed;
  RE2::PartialMatch(message, kPattern, &named, &listed);
  return named + listed;
}

std::optional<Refusal> as_definition(const GraphError& error) {
  const auto refusal = [](std::string cause, std::string fix) {
    return Refusal{.kind = ErrorKind::definition, .cause = std::move(cause), .fix = std::move(fix)};
  };
  if (error.code == 2635) return refusal("Meta has ended this API version", "set `api_version` to a newer one");
  if (error.code == 3018) return refusal("Meta no longer serves days that old", "shorten `history`");
  if (!is_one_of(error.code, {12, 100, 2500}) && !is_one_of(error.subcode, {1504041, 1504042})) return std::nullopt;
  if (const auto fields = refused_fields(error.message); !fields.empty()) {
    return refusal(formatted("Meta does not serve the field `{}`", fields),
                   "remove it from the table; its column stays");
  }
  return refusal("Meta refuses the request", "remove the field, breakdown or filter that it objects to");
}

std::optional<Refusal> as_transient(const GraphError& error) {
  if (!error.is_transient && !is_one_of(error.code, {1, 2, -2, 2642})) return std::nullopt;
  return Refusal{.kind = ErrorKind::transient, .cause = "Meta had a passing fault", .fix = kLater};
}

Refusal refusal_of(int status, Json stated) {
  if (!stated) return http::refusal_by_status(status);
  GraphError error{.code = code_in(stated["code"]),
                   .subcode = code_in(stated["error_subcode"]),
                   .message = stated.is_object() ? stated["message"].text() : stated.text(),
                   .is_transient = stated["is_transient"].is_true()};
  if (const Json advice = stated["error_user_msg"]) error.message += " - " + advice.text();
  if (auto refusal = classify(error)) return *std::move(refusal);
  Refusal refusal = http::refusal_by_status(status);
  refusal.cause += formatted(" (code {})", error.code);
  refusal.said = error.message;
  return refusal;
}

double highest_percent(Json usage) {
  double highest = 0;
  for (const char* key : {"call_count", "total_cputime", "total_time", "acc_id_util_pct"}) {
    highest = std::max(highest, usage[key].number().value_or(0));
  }
  return highest;
}

// Any of the headers may be missing or unreadable, which says nothing.
void read_usage(const http::Response& response, http::Verdict& verdict) {
  kit::JsonParser parser;
  const auto header = [&](std::string_view name) { return parser.parse(response.header(name)); };
  const auto raise = [](auto& value, auto seen) { value = std::max(value, seen); };
  auto& [account, app] = verdict.usage;

  raise(app, highest_percent(header("x-app-usage")));
  const Json insights = header("x-fb-ads-insights-throttle");
  raise(app, insights["app_id_util_pct"].number().value_or(0));
  raise(account, highest_percent(insights));

  const Json score = header("x-ad-account-usage");
  raise(account, highest_percent(score));
  // The time until the score is back at zero is always sent, and is a wait only once the score is used up.
  if (highest_percent(score) >= 100) {
    raise(verdict.wait, http::stated_wait(score["reset_time_duration"].number().value_or(0)));
  }

  for (const Json uses : header("x-business-use-case-usage").items()) {
    for (const Json use : uses.items()) {
      raise(account, highest_percent(use));
      raise(verdict.wait, http::stated_wait(60 * use["estimated_time_to_regain_access"].number().value_or(0)));
    }
  }
}

}  // namespace

std::optional<Refusal> classify(const GraphError& error) {
  // In this order, since codes 1, 2 and 100 each cover several kinds.
  for (const auto rule : {as_too_large, as_throttle, as_auth, as_permission, as_definition, as_transient}) {
    auto refusal = rule(error);
    if (!refusal) continue;
    refusal->cause += error.subcode == 0 ? formatted(" (code {})", error.code)
                                         : formatted(" (code {}/{})", error.code, error.subcode);
    refusal->said = error.message;
    return refusal;
  }
  return std::nullopt;
}

http::Verdict judge(const http::Response& response, Json body, bool is_answer) {
  http::Verdict verdict;
  read_usage(response, verdict);
  if (response.status != 200 || body["error"] || !is_answer)
    verdict.refusal = refusal_of(response.status, body["error"]);
  return verdict;
}

int code_in(Json value) {
  return parse_number<int>(value.text()).value_or(0);
}

}  // namespace millrace::meta_ads
