#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/dates.h"
#include "base/diagnostic.h"
#include "model/table_definition.h"

namespace millrace {

enum class RunType : std::uint8_t { initial, scheduled, manual, resync };

constexpr auto keywords(RunType /*tag*/) {
  return std::array{"initial", "scheduled", "manual", "resync"};
}

enum class RunStatus : std::uint8_t { queued, running, success, partial_success, failed, cancelled };

constexpr auto keywords(RunStatus /*tag*/) {
  return std::array{"queued", "running", "success", "partial_success", "failed", "cancelled"};
}

// What a run sets out to do to a table.
struct Intent {
  enum class Kind : std::uint8_t { sync, retain, remove };

  Kind kind = Kind::sync;
  // For `retain`: either one makes it a backfill of that range.
  std::optional<Day> from;
  std::optional<Day> to;

  [[nodiscard]] bool is_backfill() const { return from || to; }
  bool operator==(const Intent&) const = default;
};

constexpr auto keywords(Intent::Kind /*tag*/) {
  return std::array{"sync", "retain", "remove"};
}

struct Counts {
  std::int64_t rows_fetched = 0;
  std::int64_t rows_deleted = 0;
  std::int64_t rows_inserted = 0;
  std::int64_t api_calls = 0;

  Counts& operator+=(const Counts& other);
  bool operator==(const Counts&) const = default;
};

struct AccountResult {
  std::string account;
  Counts counts;
  Diagnostics diagnostics;

  bool operator==(const AccountResult&) const = default;
};

struct TableResult {
  std::string table;  // Its key in the table group.
  Mode mode = Mode::incremental;
  Diagnostics diagnostics;              // An error here means that the whole table failed.
  std::vector<AccountResult> accounts;  // In the order of their ids.

  [[nodiscard]] Counts totals() const;
  bool operator==(const TableResult&) const = default;
};

struct Run {
  std::string id;
  std::string transfer;
  RunType type = RunType::manual;
  RunStatus status = RunStatus::running;
  Instant started_at;  // While it is queued, when it joined the queue.
  std::optional<Instant> finished_at;
  std::optional<Instant> scheduled_for;  // When it fell due, if a schedule called for it.
  bool interrupted = false;              // Its process died, or the server stopped it in order to carry on later.
  std::int64_t bytes_billed = 0;         // By a warehouse that charges for what it reads.
  Diagnostics diagnostics;
  std::vector<TableResult> tables;

  [[nodiscard]] Counts totals() const;
  bool operator==(const Run&) const = default;
};

// Success if nothing has an error, failed if nothing got through, else partial success.
RunStatus outcome_of(const TableResult& table);
RunStatus outcome_of(const Run& run);

}  // namespace millrace
