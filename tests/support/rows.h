#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "model/destination.h"

namespace millrace::testing {

using Rows = std::vector<std::string>;

// Each row as its values joined by spaces, sorted.
inline Rows sorted_rows(Warehouse& warehouse, const std::string& sql) {
  struct Collector final : ResultSink {
    Rows rows;
    void begin(const std::vector<ResultColumn>& /*columns*/) override {}
    void add_row(const ResultRow& row) override {
      std::string& text = rows.emplace_back();
      for (const auto& cell : row) text += (&cell == row.data() ? "" : " ") + cell.value_or("NULL");
    }
  } collector;
  warehouse.query(sql, collector);
  std::ranges::sort(collector.rows);
  return collector.rows;
}

}  // namespace millrace::testing
