#include "app/csv.h"

#include <ranges>

namespace millrace::app {
namespace {

std::string text_cell(std::string text) {
  // A spreadsheet would run such a cell as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  // Quotes also tell empty text from NULL.
  if (!text.empty() && text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return '"' + join(split(text, '"'), "\"\"") + '"';
}

}  // namespace

std::string csv_header(const std::vector<ResultColumn>& columns) {
  return join(columns | std::views::transform([](const auto& column) { return text_cell(column.name); }), ",") + '\n';
}

std::string csv_line(const std::vector<ResultColumn>& columns, const ResultRow& row) {
  std::string line;
  for (std::size_t index = 0; index < row.size(); ++index) {
    if (index > 0) line += ',';
    if (const auto& cell = row[index])
      line += columns[index].kind == ResultColumn::Kind::text ? text_cell(*cell) : *cell;
  }
  return line + '\n';
}

}  // namespace millrace::app
