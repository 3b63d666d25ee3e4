#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/dates.h"

namespace millrace {

// What is remembered of one transfer or connection, so that nobody is told the same thing twice.
struct Watch {
  std::set<std::string> incidents;  // Those that are open.
  // The data counts as fresh at this instant, under this schedule. Unset while no runs are expected.
  std::optional<Instant> fresh_at;
  std::string schedule;

  bool operator==(const Watch&) const = default;
};

// A message that waits for one channel. It holds no secret.
struct Letter {
  std::string channel;
  std::string id;
  std::string document;
  Instant queued_at;
  int attempts = 0;
  Instant due_at;
};

// With the guarantees of StateStore.
class IncidentStore {
 public:
  virtual ~IncidentStore() = default;

  // Stores what `change` makes of the subject's watch, and queues the letters that it returns, as one step.
  virtual void update(const std::string& subject, const std::function<std::vector<Letter>(Watch&)>& change) = 0;
  virtual void forget_subjects_except(const std::set<std::string>& kept) = 0;

  // The oldest letter of each channel.
  virtual std::vector<Letter> first_letters() = 0;
  // Counts an attempt and sets when the next is due. False if someone else has done so since the letter was read.
  virtual bool claim(const Letter& letter, Instant next_due) = 0;
  virtual void remove(const Letter& letter) = 0;
  // Removes the channel's letters that were queued before `oldest` or are not among its newest `count`. Says how many.
  virtual std::int64_t trim(const std::string& channel, Instant oldest, int count) = 0;
};

}  // namespace millrace
