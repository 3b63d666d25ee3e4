#pragma once

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "model/destination.h"

namespace millrace::cli {

enum class Format : std::uint8_t { table, csv, json };

constexpr auto keywords(Format /*tag*/) {
  return std::array{"table", "csv", "json"};
}

// Writes rows as they come, so a result of any size needs little memory.
class RowPrinter : public ResultSink {
 public:
  // Call it after the last row.
  virtual void finish() = 0;
};

std::unique_ptr<RowPrinter> make_printer(Format format, std::ostream& out);

inline ResultColumn number_column(std::string name) {
  return {std::move(name), ResultColumn::Kind::number};
}

void print_table(std::ostream& out, const std::vector<ResultColumn>& columns, const std::vector<ResultRow>& rows);

}  // namespace millrace::cli
