#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/destination.h"

// Which rows a commit deletes, in any warehouse's SQL. The statement must call its table `target`.
namespace millrace::sql {

struct Dialect {
  std::string (*identifier)(std::string_view name);
  std::string (*literal)(std::string_view text);
  std::string_view text_type;
};

// A condition that holds for exactly the rows that the commit deletes. Empty if it deletes none.
std::string scope_condition(const Dialect& dialect, const Commit& commit);

// Counts the rows that meet the condition, for `receipt_from`. The table is quoted already.
std::string tally_query(const Dialect& dialect, std::string_view table, const Commit& commit,
                        std::string_view condition);

Receipt receipt_from(const std::vector<ResultRow>& tally);

}  // namespace millrace::sql
