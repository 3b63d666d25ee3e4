#include "engine/fetcher.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <expected>
#include <list>
#include <thread>

#include "engine/failure_policy.h"
#include "engine/fetch_piece.h"

namespace millrace::engine {
namespace {

// Twice as many pieces run as a source has slots, so that no slot idles while a piece parses, seals or polls.
constexpr int kPiecesPerSlot = 2;
// Pieces that wait for quota keep their thread and their place in a reply. This bounds them.
constexpr std::size_t kMostThreads = 128;
// A block that begins or ends sends no signal.
constexpr auto kBlockPoll = std::chrono::milliseconds(200);

// Loading is one thread's work. With an equal share of the processor among many fetchers, it would be left for last.
void yield_to_loader() {
  constexpr int kNiceness = 12;
  const auto thread = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + kNiceness);
}

std::list<Task> tasks_of(const RunPlan& plan) {
  std::list<Task> tasks;
  for (std::size_t index = 0; index < plan.tables.size(); ++index) {
    std::map<std::string_view, const plan::AccountPlan*> accounts;
    for (const auto& account : plan.tables[index].accounts) accounts[account.run_account.account.id] = &account;
    for (const auto& chunk : plan.tables[index].chunks) {
      for (const auto& piece : chunk.pieces) tasks.push_back({index, accounts.at(piece.account), piece.days});
    }
  }
  const auto month = [](const Task& task) { return period_of(task.days.last, Aggregation::monthly); };
  tasks.sort([&](const Task& left, const Task& right) { return month(left) > month(right); });
  return tasks;
}

// Decides everything on the calling thread; the threads that it starts only fetch.
class Fetcher {
 public:
  Fetcher(const RunContext& context, Loader& loader)
      : context_(context), loader_(loader), waiting_(tasks_of(context.plan)), policy_(context.plan) {}

  void run() {
    while (!waiting_.empty() || !running_.empty()) {
      start_what_fits();
      if (!running_.empty()) finish_what_ended();
    }
  }

 private:
  using Outcome = std::expected<Part, Error>;

  struct Running {
    Task task;
    std::optional<Outcome> outcome;  // Guarded by the mutex.
    std::jthread thread;
  };

  Source& source_of(const Task& task) { return context_.environment.source(task.account->run_account.connection); }

  bool is_blocked(const Task& task) {
    const std::string& account = task.account->run_account.account.id;
    const auto [entry, added] = blocked_.try_emplace(account, false);
    if (added) entry->second = source_of(task).is_blocked(account);
    return entry->second;
  }

  // A blocked account takes no room from the others, and starts nothing new unless nothing else is left to do.
  void start_what_fits() {
    blocked_.clear();
    auto active = std::ranges::count_if(running_, [&](const Running& running) { return !is_blocked(running.task); });
    for (auto task = waiting_.begin(); task != waiting_.end();) {
      if (const auto reason = context_.request.stop.stop_requested() ? Error(ErrorKind::cancelled, "cancelled")
                                                                     : policy_.reason_to_skip(*task)) {
        give_up(*task, *reason);
      } else if (active >= kPiecesPerSlot * source_of(*task).concurrency() || running_.size() >= kMostThreads) {
        return;
      } else if (is_blocked(*task) && !running_.empty()) {
        ++task;
        continue;
      } else {
        start(*task);
        active += is_blocked(*task) ? 0 : 1;
      }
      task = waiting_.erase(task);
    }
  }

  void start(const Task& task) {
    Running& running = running_.emplace_back(task);
    running.thread = std::jthread([this, &running] {
      yield_to_loader();
      Outcome outcome = attempt(running.task);
      const std::scoped_lock lock(mutex_);
      running.outcome = std::move(outcome);
      ended_.notify_one();
    });
  }

  [[nodiscard]] Outcome attempt(const Task& task) const {
    try {
      return fetch_piece(context_, task);
    } catch (const std::exception& exception) {
      return std::unexpected(as_error(exception));
    }
  }

  void finish_what_ended() {
    const auto has_ended = [](const Running& running) { return running.outcome.has_value(); };
    std::unique_lock lock(mutex_);
    if (!ended_.wait_for(lock, kBlockPoll, [&] { return std::ranges::any_of(running_, has_ended); })) return;
    const auto ended = std::ranges::find_if(running_, has_ended);
    const Task task = ended->task;
    Outcome outcome = std::move(ended->outcome).value();
    lock.unlock();
    running_.erase(ended);

    if (outcome) {
      policy_.note_success(task);
      context_.journal.piece_done(task.table);
      loader_.piece_sealed(task.table, std::move(*outcome));
    } else {
      give_up(task, policy_.note_failure(task, outcome.error()));
    }
  }

  void give_up(const Task& task, const Error& error) {
    const std::string& account = task.account->run_account.account.id;
    if (error.kind() != ErrorKind::cancelled) context_.journal.report(task.table, account, to_diagnostic(error));
    context_.journal.piece_done(task.table);
    loader_.piece_failed(task.table, account, error.kind());
  }

  const RunContext& context_;
  Loader& loader_;
  std::list<Task> waiting_;
  FailurePolicy policy_;
  std::map<std::string, bool> blocked_;  // Asked once per account and round.
  std::mutex mutex_;
  std::condition_variable ended_;
  std::list<Running> running_;
};

}  // namespace

void fetch_all(const RunContext& context, Loader& loader) {
  Fetcher(context, loader).run();
}

}  // namespace millrace::engine
