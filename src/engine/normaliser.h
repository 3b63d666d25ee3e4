#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/day_set.h"
#include "base/hashing.h"
#include "model/source.h"
#include "model/value.h"

namespace millrace::engine {

// What a normaliser has seen so far.
struct RowTally {
  std::int64_t fetched = 0;
  std::int64_t kept = 0;
  DaySet answered;                    // Days with a row, kept or not.
  std::vector<std::int64_t> defiant;  // By field: custom values that became NULL.
};

// Turns the cells of one read into typed, filtered rows with ids. The request outlives it.
class Normaliser {
 public:
  explicit Normaliser(const ReadRequest& request);

  // Returns whether the row passes the local filters. Throws Error(bad_data) for a row that cannot be trusted.
  bool take(std::span<const Cell> cells);

  // Of the row last taken, while its cells live: one value for each of the query's `fields`.
  [[nodiscard]] std::span<const Value> values() const { return std::span(values_).first(query_.fields.size()); }
  std::string_view row_id();

  [[nodiscard]] const RowTally& tally() const { return tally_; }
  void restore(RowTally tally) {
    tally_ = std::move(tally);
    checked_day_ = {};
  }
  [[nodiscard]] Diagnostics warnings() const;

 private:
  struct Test {
    std::size_t field;
    ValueTest holds;
  };

  [[nodiscard]] std::size_t index_of(std::string_view field_id) const;
  Value unusable(std::size_t index, const Cell& cell);
  void check_day(const Value& value);

  const Query& query_;
  const std::string& account_;
  std::optional<DayRange> days_;
  std::vector<Field> fields_;
  std::size_t date_index_;
  std::vector<std::vector<Test>> filters_;
  std::vector<std::size_t> hashed_fields_;

  std::vector<Value> values_;
  Value checked_day_;
  std::string encoded_;
  Sha256 hasher_;
  RowTally tally_;
};

}  // namespace millrace::engine
