#include "api/server.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <future>

#include "api/guards.h"
#include "api/http/listener.h"
#include "api/router.h"
#include "app/scheduler.h"
#include "base/file.h"
#include "base/format.h"

namespace millrace::api {
namespace {

constexpr Metric kRuns{"millrace_runs_total", "Runs that this server has ended."};
constexpr Metric kRows{"millrace_rows_inserted_total", "Rows that those runs inserted."};
constexpr Metric kCalls{"millrace_platform_calls_total", "Calls that those runs made to platforms."};

// Where the last server listened, for the command line to put in a link.
std::filesystem::path url_file(const app::Workspace& workspace) {
  return workspace.own_folder() / "server.url";
}

void record(const app::SchedulerEvent& event, Log& log, Metrics& counters) {
  Log::Details details;
  if (!event.transfer.empty()) details.emplace_back("transfer", event.transfer);
  if (!event.run_id.empty()) details.emplace_back("run", event.run_id);
  if (const auto& run = event.run) {
    counters.add(kRuns, {{"transfer", run->transfer}, {"status", name_of(run->status)}}, 1);
    counters.add(kRows, {{"transfer", run->transfer}}, static_cast<double>(run->counts.rows_inserted));
    counters.add(kCalls, {{"transfer", run->transfer}}, static_cast<double>(run->counts.api_calls));
    details.emplace_back("status", std::string(name_of(run->status)));
    details.emplace_back("rows_inserted", run->counts.rows_inserted);
  }
  log.write(name_of(event.kind), event.diagnostic, details);
}

app::Services announcing_to(Log& log, app::Services services) {
  services.announce = [&log](const std::string& message) { log.write("waiting", {Severity::note, message}); };
  return services;
}

// On Linux a priority belongs to a thread and to those that it starts, so this lets requests go before runs.
void start_in_the_background(app::Scheduler& scheduler) {
  constexpr int kNiceness = 5;
  std::async(std::launch::async, [&] {
    std::ignore = ::nice(kNiceness);
    scheduler.start();
  }).get();
}

// Gives freed memory back to the system once requests have stopped coming.
void trim_when_quiet(std::atomic<bool>& was_asked, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  bool is_due = true;
  while (!never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
    const bool is_quiet = !was_asked.exchange(false);
    if (is_quiet && is_due) malloc_trim(0);
    is_due = !is_quiet;
  }
}

}  // namespace

struct Server::Parts {
  Parts(const std::filesystem::path& folder, const app::Services& services, const Address& address, Log::Sink sink)
      : log(services.clock, std::move(sink)),
        scheduler(folder, announcing_to(log, services), [this](const auto& event) { record(event, log, counters); }),
        passes(scheduler.workspace()->own_folder(), services.clock),
        shared{scheduler, passes, log, counters, LoginLimit(services.clock), address.host, {}, stopping.get_token()},
        listener(address.host, address.port) {
    shared.local_url = local_url(address.host, listener.port());
  }

  Log log;
  Metrics counters;
  app::Scheduler scheduler;
  app::Passes passes;
  std::stop_source stopping;
  Shared shared;
  std::string setup_link;
  std::atomic<bool> was_asked = false;
  std::jthread trimmer{[this](const std::stop_token& stop) { trim_when_quiet(was_asked, stop); }};
  Listener listener;  // Last, so that the requests have ended before anything that they use.
};

Server::Server(const std::filesystem::path& folder, const app::Services& services, const Address& address,
               Log::Sink log)
    : parts_(std::make_unique<Parts>(folder, services, address, std::move(log))) {
  const auto workspace = parts_->scheduler.workspace();
  File(url_file(*workspace), O_WRONLY | O_CREAT | O_TRUNC).write(url());
  if (!parts_->passes.has_password()) parts_->setup_link = reset_password(*workspace);
  parts_->log.write(Severity::note, "started", {{"url", url()}});
  for (const auto& problem : workspace->definitions().server.unusable) parts_->log.write("trouble", problem);
  start_in_the_background(parts_->scheduler);
  parts_->listener.start([&parts = *parts_](const Request& request) {
    Reply reply = answer(parts.shared, request);
    parts.was_asked = true;
    return reply;
  });
}

Server::~Server() {
  parts_->log.write(Severity::note, "stopping");
  parts_->stopping.request_stop();
  parts_->scheduler.stop();
}

int Server::port() const {
  return parts_->listener.port();
}

const std::string& Server::url() const {
  return parts_->shared.local_url;
}

const std::string& Server::setup_link() const {
  return parts_->setup_link;
}

std::string reset_password(app::Workspace& workspace) {
  std::string url = workspace.definitions().server.public_url;
  if (url.empty() && !(std::ifstream(url_file(workspace)) >> url)) url = local_url(Address().host, Address().port);
  return formatted("{}/setup#{}", url, app::Passes(workspace.own_folder(), workspace.clock()).reset_password());
}

}  // namespace millrace::api
