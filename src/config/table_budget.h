#pragma once

#include <cstddef>

#include "model/table_definition.h"

namespace millrace::config {

// Keeps a small file from filling the memory with copies of its tables.
class TableBudget {
 public:
  // Throws Error(definition) past the limit.
  void spend(const TableDefinition& table);

 private:
  std::size_t bytes_ = 0;
};

}  // namespace millrace::config
