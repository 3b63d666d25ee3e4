#include "source_harness.h"

#include <algorithm>

namespace millrace::testing {

RecordingSink::RecordingSink(const Query& query) : fields_(query.fields) {
  fields_.append_range(query.filter_fields);
}

void RecordingSink::add_row(std::span<const Cell> cells) {
  ASSERT_EQ(cells.size(), fields_.size());
  Row& row = rows.emplace_back();
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const Field& field = fields_[index];
    const Cell& cell = cells[index];
    row.emplace_back(cell.value_or("NULL"));
    const bool fits = cell ? parse_value(*cell, field.type).has_value() : !field.identifier && field.id != kDateField;
    EXPECT_TRUE(fits) << field.id << " is " << row.back();
  }
  after_row();
}

std::vector<std::string> RecordingSink::column(std::string_view field) const {
  const auto index = static_cast<std::size_t>(std::ranges::find(fields_, field, &Field::id) - fields_.begin());
  std::vector<std::string> cells;
  cells.reserve(rows.size());
  for (const Row& row : rows) cells.push_back(row.at(index));
  return cells;
}

std::string RecordingSink::total(std::string_view field) const {
  Decimal sum;
  for (const auto& cell : column(field)) sum += parse_decimal(cell).value();
  return to_text(sum);
}

std::vector<Row> RecordingSink::sorted_rows() const {
  auto sorted = rows;
  std::ranges::sort(sorted);
  return sorted;
}

void SourceHarness::connect(const Platform& platform, const Settings& settings) {
  platform_ = &platform;
  source = platform.connect(settings, {.connection_name = "main",
                                       .clock = clock,
                                       .transport = *transport_,
                                       .quota = ledger,
                                       .announce = [this](const std::string& text) { on_announce(text); }});
}

void SourceHarness::disconnect() {
  source.reset();
  transport_.reset();
}

Query SourceHarness::resolve(const TableDefinition& table) const {
  std::vector<TableProblem> problems;
  Query query = platform_->resolve(table, problems);
  for (const auto& problem : problems) {
    EXPECT_NE(problem.diagnostic.severity, Severity::error) << problem.diagnostic.message;
  }
  return query;
}

RecordingSink SourceHarness::read(const TableDefinition& table, const Account& account, DayRange days) {
  const Query query = resolve(table);
  RecordingSink sink(query);
  source->read({.query = query,
                .account = account,
                .days = query.takes_days ? std::optional(days) : std::nullopt,
                .stop = stop.get_token()},
               sink);
  return sink;
}

std::string SourceHarness::failure(const TableDefinition& table, const Account& account, DayRange days) {
  return failure_of([&] { read(table, account, days); });
}

}  // namespace millrace::testing
