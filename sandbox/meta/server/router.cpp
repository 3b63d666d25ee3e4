#include "sandbox/meta/server/router.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/format.h"
#include "base/keywords.h"
#include "base/text.h"
#include "sandbox/kit/loopback_server.h"
#include "sandbox/meta/entities/edges.h"
#include "sandbox/meta/graph/refusal.h"
#include "sandbox/meta/insights/periods.h"

namespace millrace::sandbox::meta {
namespace {

constexpr int kOldestVersion = 25;
constexpr int kNewestVersion = 27;
constexpr std::string_view kAccountPrefix = "act_";
constexpr std::string_view kPermissions =
    R"({"data":[{"permission":"ads_read","status":"granted"},{"permission":"public_profile","status":"granted"}]})";

// /v27.0/NODE/EDGE
struct Path {
  int version = 0;  // 0 if there is none.
  std::string node;
  std::string edge;  // All the rest.

  explicit Path(const std::string& text) {
    auto parts = split(text, '/');
    std::erase(parts, "");
    if (!parts.empty() && parts[0].starts_with('v') && parts[0].ends_with(".0")) {
      version = parse_number<int>(parts[0].substr(1, parts[0].size() - 3)).value_or(0);
      parts.erase(parts.begin());
    }
    if (parts.empty()) return;
    node = parts[0];
    edge = join(std::span(parts).subspan(1), "/");
  }
};

Endpoint endpoint_of_user(std::string_view edge) {
  if (edge == "adaccounts") return Endpoint::accounts;
  return edge.empty() || edge == "permissions" ? Endpoint::me : Endpoint::unknown;
}

std::optional<Endpoint> endpoint_of_login(std::string_view node, std::string_view edge) {
  if (node == "dialog" && edge == "oauth") return Endpoint::dialog;
  if (node == "oauth" && edge == "access_token") return Endpoint::token;
  return node == "debug_token" && edge.empty() ? std::optional(Endpoint::debug_token) : std::nullopt;
}

Endpoint endpoint_of_job(std::string_view edge) {
  if (edge == "insights") return Endpoint::job_results;
  return edge.empty() ? Endpoint::poll_job : Endpoint::unknown;
}

void classify_insights(Request& request, Level node, Day today) {
  request.endpoint = request.method == "POST" ? Endpoint::start_job : Endpoint::insights;
  request.level = request.params.contains("level") ? request.param("level") : std::string(name_of(node));
  try {
    request.days = requested_days(request, today);
  } catch (const Refusal&) {
    request.days = std::nullopt;  // The answer will say what is wrong.
  }
}

GraphError unknown_path(const Request& request) {
  return {.code = 2500, .message = "Unknown path components: " + request.path};
}

std::string page_of(const Report& report, Page& page) {
  report.fill(page);
  return page.finish();
}

}  // namespace

Request Router::classify(HttpRequest http, Instant now) {
  Request request{.method = std::move(http.method),
                  .path = std::move(http.path),
                  .params = std::move(http.params),
                  .headers = std::move(http.headers),
                  .time = now};
  request.cursor = request.param("after");
  const Path path(request.path);
  classify_target(request, path.node, path.edge);
  if (request.method != "GET" && request.endpoint != Endpoint::start_job) request.endpoint = Endpoint::unknown;
  return request;
}

void Router::classify_target(Request& request, const std::string& node, const std::string& edge) {
  if (node == "me") {
    request.endpoint = endpoint_of_user(edge);
  } else if (const auto login = endpoint_of_login(node, edge)) {
    request.endpoint = *login;
  } else if (node.starts_with(kAccountPrefix)) {
    request.account = node.substr(kAccountPrefix.size());
    if (edge == "insights") {
      const auto account = world_.find(request.account).account;
      classify_insights(request, Level::account,
                        account ? account->moment(request.time).today : std::chrono::floor<Days>(request.time));
    } else if (is_entity_edge(edge)) {
      request.endpoint = Endpoint::entities;
      request.level = edge;
    } else if (edge.empty()) {
      request.endpoint = Endpoint::account;
    }
  } else if (const auto job = jobs_.find(node, request.time)) {
    request.endpoint = endpoint_of_job(edge);
    request.account = job->origin.account;
    request.level = job->origin.level;
    request.days = job->origin.days;
  } else if (edge == "insights") {
    for (const auto& [account, version] : world_.listed()) {
      if (const auto place = account->find(node)) {
        request.account = account->info().id;
        classify_insights(request, place->level, account->moment(request.time).today);
      }
    }
  }
}

Body Router::answer(const Request& request) {
  const Path path(request.path);
  if (path.version < kOldestVersion) {
    throw Refusal({.code = 2635,
                   .message = formatted("(#2635) You are calling a deprecated version of the Ads API. Please update "
                                        "to the latest version: v{}.0",
                                        kNewestVersion)});
  }
  if (path.version > kNewestVersion) throw Refusal(unknown_path(request));
  if (request.endpoint == Endpoint::unknown) {
    const bool node_exists = path.node == "me" || !request.account.empty();
    throw Refusal(node_exists && request.method == "GET" ? unknown_path(request) : unknown_object(request, path.node));
  }
  if (request.endpoint == Endpoint::me) {
    return make_body(path.edge.empty() ? read_user(request) : std::string(kPermissions));
  }
  if (request.endpoint == Endpoint::accounts) {
    Page page(request, faults_);
    return make_body(list_accounts(request, world_.listed(), page));
  }
  return answer_about_account(request, path.node);
}

Body Router::answer_about_account(const Request& request, const std::string& node) {
  const auto [account, version] = world_.find(request.account);
  if (!account) throw Refusal(unknown_object(request, node));
  switch (request.endpoint) {
    case Endpoint::account: return make_body(read_account(request, *account));
    case Endpoint::entities: return make_body(entities(request, *account));
    case Endpoint::poll_job:
    case Endpoint::job_results: return make_body(answer_about_job(request, node));
    default: break;
  }
  Report report{.account = account,
                .query = parse_insights_query(request, *account, account->find(node).value_or(Place{})),
                .moment = account->moment(request.time)};
  if (request.endpoint == Endpoint::start_job) return make_body(start_job(request, std::move(report)));
  return direct_insights(request, report, version);
}

Body Router::direct_insights(const Request& request, const Report& report, std::uint64_t version) {
  Page page(request, faults_);
  const auto is_exceeded = [&](const DirectRowLimit& limit) {
    return std::cmp_greater_equal(page.number(), limit.good_pages) && report.has_more_rows_than(limit.rows);
  };
  if (faults_.take<DirectRowLimit>(request, is_exceeded)) throw Refusal(too_much_data());
  if (!options_.cache_replies || page.is_faulty()) return make_body(page_of(report, page));

  const auto [today, quarters] = report.moment;
  const bool is_growing = request.days && request.days->contains(today);
  const auto key = formatted("{} {} {} {}{}?{}", version, to_text(today), is_growing ? quarters : 0,
                             request.header("host"), request.path, to_query_string(request.params));
  return cache_.find_or_make(key, [&] { return page_of(report, page); });
}

std::string Router::start_job(const Request& request, Report report) {
  const auto days = request.days ? request.days->size() : 0;
  auto course = faults_.take<JobFault>(request, [&](const JobFault& fault) { return days > fault.above_days; })
                    .value_or(JobFault{.duration = options_.job_duration});
  const auto is_exceeded = [&](const JobRowLimit& limit) { return report.has_more_rows_than(limit.rows); };
  if (faults_.take<JobRowLimit>(request, is_exceeded)) {
    course.outcome = JobOutcome::fails;
    course.error = {.code = 100, .subcode = 1487534, .message = too_much_data().message};
  }
  return formatted(R"({{"report_run_id":"{}"}})", jobs_.start(request, std::move(report), course));
}

std::string Router::answer_about_job(const Request& request, const std::string& id) {
  const auto job = jobs_.find(id, request.time);
  if (request.endpoint == Endpoint::poll_job) return job->status(request);
  if (!job->is_complete(request.time)) throw Refusal(invalid_parameter("The report has not been completed"));
  Page page(request, faults_);
  return page_of(job->report, page);
}

std::string Router::entities(const Request& request, const AdAccount& account) {
  Page page(request, faults_);
  const auto is_exceeded = [&](const EntityPageLimit& fault) { return page.limit() > fault.limit; };
  if (faults_.take<EntityPageLimit>(request, is_exceeded)) throw Refusal(too_much_data());
  return list_entities(request, account, page);
}

}  // namespace millrace::sandbox::meta
