#include "cli/table.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "app/csv.h"
#include "model/json.h"
#include "model/value.h"

namespace millrace::cli {
namespace {

using Kind = ResultColumn::Kind;

// Aligned columns for people. Their widths come from the first rows.
class TablePrinter final : public RowPrinter {
 public:
  explicit TablePrinter(std::ostream& out) : out_(out) {}

  void begin(const std::vector<ResultColumn>& columns) override {
    columns_ = columns;
    held_.push_back(columns | std::views::transform([](const auto& column) { return printable(column.name); }) |
                    std::ranges::to<Line>());
  }

  void add_row(const ResultRow& row) override {
    held_.push_back(row | std::views::transform([](const auto& cell) { return printable(cell.value_or("NULL")); }) |
                    std::ranges::to<Line>());
    if (held_.size() >= kRowsMeasured) finish();
  }

  void finish() override {
    if (widths_.empty() && !held_.empty()) measure();
    for (const Line& line : std::exchange(held_, {})) print(line);
  }

 private:
  using Line = std::vector<std::string>;
  static constexpr std::size_t kRowsMeasured = 1000;

  void measure() {
    widths_.resize(columns_.size());
    Line rule;
    for (std::size_t column = 0; column < widths_.size(); ++column) {
      for (const Line& line : held_) widths_[column] = std::max(widths_[column], display_width(line[column]));
      rule.emplace_back(widths_[column], '-');
    }
    held_.insert(held_.begin() + 1, rule);
  }

  void print(const Line& line) {
    std::string text;
    for (std::size_t column = 0; column < line.size(); ++column) {
      const std::string padding(widths_[column] - std::min(widths_[column], display_width(line[column])), ' ');
      text += columns_[column].kind == Kind::number ? padding + line[column] : line[column] + padding;
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    out_ << text << '\n';
  }

  std::ostream& out_;
  std::vector<ResultColumn> columns_;
  std::vector<Line> held_;
  std::vector<std::size_t> widths_;
};

class CsvPrinter final : public RowPrinter {
 public:
  explicit CsvPrinter(std::ostream& out) : out_(out) {}

  void begin(const std::vector<ResultColumn>& columns) override {
    columns_ = columns;
    out_ << app::csv_header(columns);
  }

  void add_row(const ResultRow& row) override { out_ << app::csv_line(columns_, row); }

  void finish() override {}

 private:
  std::ostream& out_;
  std::vector<ResultColumn> columns_;
};

// An array of objects. Numbers are written digit for digit, so amounts stay exact.
class JsonPrinter final : public RowPrinter {
 public:
  explicit JsonPrinter(std::ostream& out) : out_(out) {}

  void begin(const std::vector<ResultColumn>& columns) override {
    std::set<std::string> taken;
    for (const ResultColumn& column : columns) {
      std::string key = column.name;
      for (int copy = 1; !taken.insert(key).second; ++copy) key = column.name + "_" + std::to_string(copy);
      columns_.push_back({dump(key) + ": ", column.kind});
    }
  }

  void add_row(const ResultRow& row) override {
    std::string line = std::exchange(is_empty_, false) ? "[\n  {" : ",\n  {";
    for (const auto& [column, cell] : std::views::zip(columns_, row)) {
      if (&column != columns_.data()) line += ", ";
      line += column.name + (cell ? encode(*cell, column.kind) : "null");
    }
    out_ << line << '}';
  }

  void finish() override { out_ << (is_empty_ ? "[]\n" : "\n]\n"); }

 private:
  static std::string encode(const std::string& text, Kind kind) {
    const bool is_bare = kind == Kind::boolean || (kind == Kind::number && parse_value(text, FieldType::float64));
    return is_bare ? text : dump(text);
  }

  std::ostream& out_;
  std::vector<ResultColumn> columns_;  // Names are encoded, with their colon.
  bool is_empty_ = true;
};

}  // namespace

std::unique_ptr<RowPrinter> make_printer(Format format, std::ostream& out) {
  if (format == Format::csv) return std::make_unique<CsvPrinter>(out);
  if (format == Format::json) return std::make_unique<JsonPrinter>(out);
  return std::make_unique<TablePrinter>(out);
}

void print_table(std::ostream& out, const std::vector<ResultColumn>& columns, const std::vector<ResultRow>& rows) {
  TablePrinter printer(out);
  printer.begin(columns);
  for (const ResultRow& row : rows) printer.add_row(row);
  printer.finish();
}

}  // namespace millrace::cli
