#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/run.h"

namespace millrace {

struct Pause {
  Instant since;
  std::optional<Diagnostic> reason;  // What the runs failed on. Unset if the user paused the transfer.

  [[nodiscard]] bool is_automatic() const { return reason.has_value(); }
  bool operator==(const Pause&) const = default;
};

// Where a transfer stands with its schedule.
struct Standing {
  std::string transfer;
  std::string identity;  // A fingerprint of what it loads and where, by which it is known again under a new name.
  std::string schedule;  // The schedule and zone behind `next_due`. Empty until a server has seen the transfer.
  std::optional<Instant> next_due;       // It stays in the past while the transfer is paused.
  std::optional<Instant> missing_since;  // From millrace.yaml.
  std::optional<Pause> pause;
  int strikes = 0;    // Scheduled runs in a row that failed on something that will not pass by itself.
  std::string setup;  // A fingerprint of the definitions and credentials that those runs had.

  bool operator==(const Standing&) const = default;
};

// Work that the server has taken on. It lasts from queueing until the server has dealt with its run's end, so that a
// server that dies leaves it for the next.
struct Job {
  std::string run_id;
  std::string transfer;
  std::vector<std::string> tables;  // Keys; empty for all.
  Intent intent;
  RunType type = RunType::manual;
  std::optional<Instant> scheduled_for;
  Instant queued_at;
  std::string consent;    // For `remove`: a fingerprint of the transfer as it was when the user agreed.
  bool gave_way = false;  // A run of it was stopped to make room for routine runs.
  int crashes = 0;        // Runs of it that died with their process.

  bool operator==(const Job&) const = default;
};

// What the scheduler remembers, with the guarantees of StateStore.
class ScheduleStore {
 public:
  virtual ~ScheduleStore() = default;

  // Makes one step of all that `work` does on this thread to any part of the state.
  virtual void atomically(const std::function<void()>& work) = 0;

  // A blank one if none is stored.
  virtual Standing standing(const std::string& transfer) = 0;
  virtual std::vector<Standing> standings() = 0;
  // Those due by `now` that are neither paused nor missing, the longest due first.
  virtual std::vector<Standing> due(Instant now) = 0;
  virtual void save(const Standing& standing) = 0;
  virtual void forget(const std::string& transfer) = 0;

  // Oldest first. An empty transfer matches all.
  virtual std::vector<Job> jobs(const std::string& transfer) = 0;
  virtual void add_job(const Job& job) = 0;
  // False if there was none.
  virtual bool remove_job(const std::string& run_id) = 0;
};

}  // namespace millrace
