#include <algorithm>
#include <csignal>
#include <fstream>
#include <iostream>
#include <thread>

#include "app/passes.h"
#include "base/format.h"
#include "cli/process.h"
#include "http/curl_transport.h"
#include "model/json.h"
#include "workload.h"

namespace millrace::bench {
namespace {

using namespace std::chrono_literals;

constexpr double kTargetMilliseconds = 50;
constexpr double kTargetMegabytes = 100;
constexpr std::size_t kFewestSamples = 300;

// In megabytes.
struct Memory {
  double resident;
  double own;  // Without the code of the program and its libraries, which is the kernel's cache of their files.
};

// The real program in the scene's workspace, and a client of it.
class Server {
 public:
  explicit Server(const testing::Scene& scene) : process_(scene, {"serve", "--port", "0"}) {
    for (const auto end = std::chrono::steady_clock::now() + 1min; url_.empty(); std::this_thread::sleep_for(50ms)) {
      if (std::chrono::steady_clock::now() > end) throw std::runtime_error("the server did not start");
      url_ = scene.folder.read(".millrace/server.url");
    }
    token_ = trim(testing::run_millrace(scene, {"token", "create", "bench", "--admin"}).out);
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    ::kill(process_.id(), SIGTERM);
    const testing::Outcome outcome = process_.wait();
    if (outcome.status == 0) return;
    const std::string& log = outcome.err;
    std::cerr << formatted("The server ended with {}:\n{}", outcome.status,
                           log.substr(log.size() - std::min(log.size(), 1000UZ)));
  }

  // With a body it is a POST.
  const std::string& call(const std::string& target, std::optional<std::string_view> body = std::nullopt) {
    transport_.send({.method = body ? http::Method::post : http::Method::get,
                     .url = url_ + target,
                     .headers = {{"Authorization", "Bearer " + token_}, {"Content-Type", "application/json"}},
                     .body = body},
                    response_, {});
    if (response_.status >= 300) throw std::runtime_error(target + ": " + response_.body);
    return response_.body;
  }

  // Once it has had a moment to fall idle.
  [[nodiscard]] Memory idle_memory() const {
    std::this_thread::sleep_for(3s);
    return {megabytes("VmRSS:"), megabytes("RssAnon:")};
  }

 private:
  [[nodiscard]] double megabytes(std::string_view key) const {
    std::ifstream status(formatted("/proc/{}/status", process_.id()));
    for (std::string line; std::getline(status, line);) {
      if (line.starts_with(key)) return std::stod(line.substr(key.size())) * 1024 / 1e6;
    }
    throw std::runtime_error("the server has gone");
  }

  testing::Process process_;
  std::string url_;
  std::string token_;
  http::CurlTransport transport_;
  http::Response response_;
};

struct Probe {
  std::string target;
  std::vector<double> milliseconds;
};

// Calls each target in turn for as long as one backfill lasts.
void probe_during_backfill(Server& server, std::vector<Probe>& probes) {
  const Json queued = Json::parse(server.call("/api/v1/transfers/t0/resync", R"({"confirm": true})"));
  const std::string run = "/api/v1/runs/" + queued.at("id").get<std::string>();
  while (Json::parse(server.call(run)).at("finished_at").is_null()) {
    for (Probe& probe : probes) {
      const auto start = std::chrono::steady_clock::now();
      server.call(probe.target);
      probe.milliseconds.push_back((std::chrono::steady_clock::now() - start) / 1.0ms);
      std::this_thread::sleep_for(2ms);
    }
  }
  const Json ended = Json::parse(server.call(run));
  if (ended.at("status") != "success" || ended.at("rows_inserted") < kAccounts * kAds * 365) {
    throw std::runtime_error("the backfill went wrong: " + excerpt(dump(ended), 2000));
  }
}

// Returns whether the target is met.
bool report_times(Server& server) {
  std::vector<Probe> probes{{"/api/v1/transfers"},          {"/api/v1/transfers?limit=500"},
                            {"/api/v1/transfers/t0"},       {"/api/v1/runs"},
                            {"/api/v1/runs?cursor=1000"},   {"/api/v1/runs?transfer=t250"},
                            {"/api/v1/runs?status=failed"}, {"/api/v1/activity"},
                            {"/api/v1/connections"},        {"/metrics"}};
  while (probes.front().milliseconds.size() < kFewestSamples) probe_during_backfill(server, probes);

  bool is_met = true;
  std::cout << "| During a backfill | Calls | Median, ms | p99, ms |\n| --- | --- | --- | --- |\n";
  for (auto& [target, times] : probes) {
    std::ranges::sort(times);
    const double p99 = times[times.size() * 99 / 100];
    std::cout << formatted("| `{}` | {} | {:.1f} | {:.1f} |\n", target, times.size(), times[times.size() / 2], p99);
    is_met = is_met && p99 <= kTargetMilliseconds;
  }
  return is_met;
}

bool measure() {
  testing::Scene scene(
      {.shape = sandbox::MetaShape::uniform, .accounts = kAccounts, .ads = kAds, .log_requests = false},
      "2026-03-10T12:00:00Z");
  std::cerr << formatted("Storing {} of {}...\n", count_of(kTransfers * kRunsEach, "run"),
                         count_of(kTransfers, "transfer"));
  fill_workspace(scene);
  Server server(scene);
  std::vector<std::pair<std::string, Memory>> memory{{"After starting", server.idle_memory()}};
  bool is_met = report_times(server);
  memory.emplace_back("After the backfills", server.idle_memory());

  const std::string secret = app::Passes(scene.folder.path() / ".millrace", scene.clock).reset_password();
  server.call("/api/v1/setup", dump({{"secret", secret}, {"password", secret}}));
  server.call("/api/v1/session", dump({{"password", secret}}));
  memory.emplace_back("After a login", server.idle_memory());
  server.call("/api/v1/query", R"({"sql": "SELECT ad_id, sum(spend) FROM t0_ads GROUP BY 1"})");
  server.call("/api/v1/definitions");
  memory.emplace_back("After a query and a reading of the definitions", server.idle_memory());

  std::cout << "\n| Idle | Resident, MB | Of which not code, MB |\n| --- | --- | --- |\n";
  for (const auto& [when, megabytes] : memory) {
    std::cout << formatted("| {} | {:.0f} | {:.0f} |\n", when, megabytes.resident, megabytes.own);
    is_met = is_met && megabytes.resident < kTargetMegabytes;
  }
  std::cout << formatted("\nTargets of {} ms and {} MB: {}.\n", kTargetMilliseconds, kTargetMegabytes,
                         is_met ? "met" : "MISSED");
  return is_met;
}

}  // namespace
}  // namespace millrace::bench

int main() {
  try {
    return millrace::bench::measure() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
