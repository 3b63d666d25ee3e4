#include "config/table_budget.h"

#include "base/error.h"
#include "config/size_limits.h"

namespace millrace::config {

void TableBudget::spend(const TableDefinition& table) {
  // Rough, but of the right order.
  constexpr std::size_t kBytesPerTable = 1000;
  constexpr std::size_t kBytesPerItem = 200;
  const auto add = [&](const std::vector<std::string>& items) {
    for (const auto& item : items) bytes_ += kBytesPerItem + item.size();
  };
  bytes_ += kBytesPerTable;
  add(table.dimensions);
  add(table.metrics);
  for (const auto& [name, values] : table.options) add(values);
  for (const Filter& filter : table.filters) {
    bytes_ += kBytesPerItem * filter.any.size();
    for (const Condition& condition : filter.any) add(condition.values);
  }
  if (bytes_ <= kMostTableBytes) return;
  throw Error(ErrorKind::definition, "the transfers have too many tables between them",
              "load more accounts in each transfer, or split the workspace");
}

}  // namespace millrace::config
