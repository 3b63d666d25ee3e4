#pragma once

#include <optional>
#include <string_view>

#include "sandbox/meta/faults.h"
#include "sandbox/meta/graph/params.h"
#include "sandbox/meta/world/ad_account.h"

// The clauses of `filtering`. An operator or value that does not suit its field throws Refusal.
namespace millrace::sandbox::meta {

GraphError unsupported_filter(const FilterClause& clause);

// On the id, name, effective status or objective of a campaign, ad set or ad.
class ObjectFilter {
 public:
  // Empty if the clause is about something else. A field with no prefix is about `unprefixed`, if that is given.
  static std::optional<ObjectFilter> parse(const FilterClause& clause, std::optional<Level> unprefixed = std::nullopt);

  [[nodiscard]] bool admits(const Lineage& lineage) const;
  [[nodiscard]] Level level() const { return level_; }
  [[nodiscard]] bool is_on_status_of(Level level) const { return level == level_ && attribute_ == "effective_status"; }
  [[nodiscard]] const Names& values() const { return clause_.values; }

 private:
  ObjectFilter(FilterClause clause, Level level, std::string attribute);

  FilterClause clause_;
  Level level_;
  std::string attribute_;
};

void check_set_clause(const FilterClause& clause);
bool text_passes(std::string_view text, const FilterClause& clause);

void check_number_clause(const FilterClause& clause);
bool number_passes(double number, const FilterClause& clause);

}  // namespace millrace::sandbox::meta
