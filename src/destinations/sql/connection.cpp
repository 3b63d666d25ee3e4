#include "destinations/sql/connection.h"

#include <ranges>

#include "base/text.h"

namespace millrace::sql {
namespace {

struct RowCollector final : ResultSink {
  std::vector<ResultRow> rows;

  void begin(const std::vector<ResultColumn>& /*columns*/) override {}
  void add_row(const ResultRow& row) override { rows.push_back(row); }
};

std::string quoted(std::string_view text, char quote) {
  return quote + join(split(text, quote), std::string(2, quote)) + quote;
}

}  // namespace

std::vector<ResultRow> Connection::rows(const std::string& sql) {
  RowCollector collector;
  query(sql, collector);
  return std::move(collector.rows);
}

std::optional<std::string> Connection::value(const std::string& sql) {
  const auto result = rows(sql);
  return result.empty() ? std::nullopt : result.front().front();
}

std::string identifier(std::string_view name) {
  return quoted(name, '"');
}

std::string literal(std::string_view text) {
  return quoted(text, '\'');
}

std::string literals(const std::vector<std::string>& texts) {
  return "(" + join(texts | std::views::transform(literal), ", ") + ")";
}

}  // namespace millrace::sql
