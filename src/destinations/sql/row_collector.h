#pragma once

#include <vector>

#include "model/destination.h"

namespace millrace::sql {

struct RowCollector final : ResultSink {
  std::vector<ResultRow> rows;

  void begin(const std::vector<ResultColumn>& /*columns*/) override {}
  void add_row(const ResultRow& row) override { rows.push_back(row); }
};

}  // namespace millrace::sql
