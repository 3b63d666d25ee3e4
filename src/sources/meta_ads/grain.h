#pragma once

#include <string>
#include <vector>

#include "sources/meta_ads/catalogue.h"

namespace millrace::meta_ads {

// The grain of an insights table, and what follows from Meta's rules for it.
class Grain {
 public:
  explicit Grain(const std::vector<FieldSpec>& specs);

  [[nodiscard]] Level level() const { return level_; }
  [[nodiscard]] const std::vector<std::string>& breakdowns() const { return breakdowns_; }
  // Whether each row has one value of the field, so that fetching it changes no row.
  [[nodiscard]] bool has(const FieldSpec& spec) const;

  // Adds an error for each combination that Meta refuses, and a note for what it withholds.
  void check(const std::vector<FieldSpec>& specs, std::vector<TableProblem>& problems) const;
  // The breakdown that makes Meta leave the metric out, or nothing.
  [[nodiscard]] std::string withholder_of(const FieldSpec& metric) const;
  // The breakdown that gives no rows unless the account has opted in to it, or nothing.
  [[nodiscard]] std::string opt_in_breakdown() const;

  [[nodiscard]] int retention_months(const std::vector<FieldSpec>& specs) const;
  [[nodiscard]] ChunkSize chunk_size() const;

 private:
  void check_combination(const FieldSpec& breakdown, std::vector<TableProblem>& problems) const;

  Level level_ = Level::account;
  std::vector<std::string> breakdowns_;
};

}  // namespace millrace::meta_ads
