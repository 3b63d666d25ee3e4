#include "app/scheduler.h"

#include <fcntl.h>
#include <malloc.h>

#include <ranges>

#include "app/connections.h"
#include "app/definitions_watch.h"
#include "app/dispatcher.h"
#include "app/job_queue.h"
#include "app/notifications.h"
#include "app/pulse.h"
#include "app/retention.h"
#include "app/setup.h"
#include "app/timetable.h"
#include "base/file.h"

namespace millrace::app {
namespace {

// Real time. Looking at the clock this often, rather than sleeping until a slot, follows a clock that jumps.
constexpr auto kTick = std::chrono::seconds(1);
constexpr auto kDeliveryInterval = std::chrono::seconds(5);
constexpr auto kInquiryPoll = std::chrono::minutes(1);
// By the workspace's clock.
constexpr auto kIncidentInterval = std::chrono::minutes(1);
constexpr auto kTidyInterval = Days(1);

File open_server_lock(const Workspace& workspace) {
  return {workspace.own_folder() / "server.lock", O_RDWR | O_CREAT};
}

std::string keys_of(const Workspace& workspace) {
  std::string keys;
  for (const auto& each : workspace.definitions().destinations) keys += key_fingerprint(workspace, each) + ' ';
  return keys;
}

// Whether something that is done every so often is due. If so, it counts as done.
bool take_turn(std::optional<Instant>& last, Duration interval, Instant now) {
  if (last && std::chrono::abs(now - *last) < interval) return false;
  last = now;
  return true;
}

}  // namespace

class Scheduler::Core {
 public:
  Core(const std::filesystem::path& folder, const Services& services, SchedulerListener listener)
      : watch_(folder, services),
        log_(std::move(listener), services.clock),
        lock_(open_server_lock(*watch_.workspace())),
        dispatcher_(log_, [this] { changes_.beat(); }, [this] { wake(); }) {
    if (!lock_.try_lock()) {
      throw Error(ErrorKind::conflict, "another `millrace serve` is running in this workspace",
                  "use that one, or stop it first");
    }
  }

  void start() {
    ticker_ = std::jthread([this](const std::stop_token& stop) { keep_ticking(stop); });
    chores_ = std::jthread([this](const std::stop_token& stop) { keep_doing_chores(stop); });
    learner_ = std::jthread([this](const std::stop_token& stop) { keep_learning_expiries(stop); });
  }

  void stop() {
    ticker_.request_stop();
    chores_.request_stop();
    learner_.request_stop();
    const std::scoped_lock lock(round_mutex_);
    if (std::exchange(stopped_, true)) return;
    dispatcher_.interrupt_all();
    dispatcher_.collect();
    log_.attempt([&] { dispatcher_.settle_jobs(*watch_.workspace()); });
    changes_.beat();
  }

  void tick() {
    log_.attempt([&] { report(watch_.look()); });
    round(true);
    // A server is mostly idle, and should not keep what its largest run needed.
    if (watch_.close_idle_clients()) malloc_trim(0);
  }

  void run_until_idle() {
    std::uint64_t seen = wakeups_.wait(0, {}, {});
    for (tick(); dispatcher_.running() > 0; round(false)) seen = wakeups_.wait(seen, kTick, {});
  }

  void report(DefinitionsWatch::Change change) {
    if (change == DefinitionsWatch::Change::broken) log_.broken(watch_.mistakes());
    if (change != DefinitionsWatch::Change::loaded) return;
    log_.loaded(watch_.workspace()->definitions());
    loads_.beat();
  }

  void wake() {
    wakeups_.beat();
    changes_.beat();
  }

  DefinitionsWatch& watch() { return watch_; }
  [[nodiscard]] const Pulse& changes() const { return changes_; }
  [[nodiscard]] const Dispatcher& dispatcher() const { return dispatcher_; }

 private:
  void keep_ticking(const std::stop_token& stop) {
    using Steady = std::chrono::steady_clock;
    auto next_tick = Steady::now();
    for (std::uint64_t seen = 0; !stop.stop_requested();) {
      if (Steady::now() < next_tick) {
        round(false);
      } else {
        next_tick = Steady::now() + kTick;
        tick();
      }
      seen = wakeups_.wait(seen, std::chrono::ceil<Duration>(next_tick - Steady::now()), stop);
    }
  }

  void round(bool is_tick) {
    const std::scoped_lock lock(round_mutex_);
    if (stopped_) return;
    const auto workspace = watch_.workspace();
    if (is_tick) {
      dispatcher_.allow_retries();
      if (const auto keys = keys_of(*workspace); std::exchange(keys_, keys) != keys) adopted_.reset();
    }
    const auto outcomes = dispatcher_.collect();
    // What a run was paused for may have been mended while it ran.
    if (std::ranges::any_of(outcomes, [](const RunOutcome& ended) { return ended.paused_for.has_value(); })) {
      adopted_.reset();
    }
    log_.attempt([&] {
      adopt(workspace);
      dispatcher_.settle_jobs(*workspace);
      queue_due_runs(*workspace);
      dispatcher_.start_what_fits(workspace, watch_);
    });
    if (!outcomes.empty()) run_ends_.beat();
  }

  void adopt(const std::shared_ptr<Workspace>& workspace) {
    const Instant now = workspace->clock().now();
    if (now < std::exchange(last_round_, now)) adopted_.reset();
    if (adopted_.lock() == workspace) return;
    for (const auto& transfer : adopt_definitions(*workspace)) {
      log_.resumed(transfer, "its definitions or credentials have changed");
    }
    adopted_ = workspace;
  }

  // What may take long, and so has a thread of its own.
  void keep_doing_chores(const std::stop_token& stop) {
    std::optional<Instant> last_check;
    std::optional<Instant> last_tidy;
    for (std::uint64_t seen = 0; !stop.stop_requested(); seen = run_ends_.wait(seen, kDeliveryInterval, stop)) {
      const auto workspace = watch_.workspace();
      const Instant now = workspace->clock().now();
      log_.attempt([&] {
        if (take_turn(last_check, kIncidentInterval, now)) log_.trouble(check_for_incidents(*workspace));
        log_.trouble(deliver_notifications(*workspace, stop));
        if (take_turn(last_tidy, kTidyInterval, now)) tidy_state(*workspace, stop);
      });
    }
  }

  // Apart from the chores, so that a platform that does not answer holds up no notification.
  void keep_learning_expiries(const std::stop_token& stop) {
    for (std::uint64_t seen = 0; !stop.stop_requested(); seen = loads_.wait(seen, kInquiryPoll, stop)) {
      const auto workspace = watch_.workspace();
      for (const auto& connection : workspace->definitions().connections) {
        learn_expiry(*workspace, connection.name, stop);
      }
    }
  }

  DefinitionsWatch watch_;
  SchedulerLog log_;
  File lock_;
  Pulse changes_;
  Pulse wakeups_;
  Pulse run_ends_;
  Pulse loads_;
  Dispatcher dispatcher_;

  std::mutex round_mutex_;  // Guards the next four, and all that changes the dispatcher.
  bool stopped_ = false;
  std::weak_ptr<Workspace> adopted_;
  std::string keys_;
  Instant last_round_;

  std::jthread ticker_;
  std::jthread chores_;
  std::jthread learner_;
};

Scheduler::Scheduler(const std::filesystem::path& folder, const Services& services, SchedulerListener listener)
    : core_(std::make_unique<Core>(folder, services, std::move(listener))) {}

Scheduler::~Scheduler() {
  stop();
}

void Scheduler::start() {
  core_->start();
}

void Scheduler::stop() {
  core_->stop();
}

void Scheduler::tick() {
  core_->tick();
}

void Scheduler::run_until_idle() {
  core_->run_until_idle();
}

std::shared_ptr<Workspace> Scheduler::workspace() const {
  return core_->watch().workspace();
}

Diagnostics Scheduler::mistakes() const {
  return core_->watch().mistakes();
}

void Scheduler::reload() {
  core_->report(core_->watch().reload());
  core_->wake();
}

std::string Scheduler::enqueue(const std::string& transfer, const std::vector<std::string>& tables,
                               const Intent& intent) {
  std::string id = JobQueue(*workspace()).add_by_hand(transfer, tables, intent);
  core_->wake();
  return id;
}

std::optional<RunProgress> Scheduler::progress(const std::string& run_id) const {
  auto run = workspace()->state().history().find(run_id);
  if (!run) return std::nullopt;
  return RunProgress{std::move(*run), core_->dispatcher().progress(run_id)};
}

std::vector<RunProgress> Scheduler::active_runs() const {
  const auto current = workspace();
  // In the order of a run's life, so that one that starts meanwhile is not missed.
  const auto queued = current->state().history().all_with(RunStatus::queued);
  const auto running = current->state().history().all_with(RunStatus::running);
  std::vector<RunProgress> active;
  for (const RunSummary& run : running | std::views::reverse)
    active.emplace_back(run, core_->dispatcher().progress(run.id));
  for (const RunSummary& run : queued | std::views::reverse) {
    if (!std::ranges::contains(running, run.id, &RunSummary::id)) active.emplace_back(run);
  }
  return active;
}

SchedulerLoad Scheduler::load() const {
  const auto current = workspace();
  return {.queued = static_cast<int>(current->state().history().all_with(RunStatus::queued).size()),
          .running = core_->dispatcher().running(),
          .workers = current->definitions().server.workers};
}

std::uint64_t Scheduler::wait_for_change(std::uint64_t seen, Duration patience, const std::stop_token& stop) const {
  return core_->changes().wait(seen, patience, stop);
}

bool has_scheduler(const Workspace& workspace) {
  return open_server_lock(workspace).is_locked_elsewhere();
}

}  // namespace millrace::app
