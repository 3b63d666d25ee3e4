#include "destinations/bigquery/results.h"

#include <ranges>

#include "base/text.h"
#include "destinations/sql/row_collector.h"
#include "model/value.h"

namespace millrace::bigquery {
namespace {

constexpr const char* kRowsPerPage = "10000";

ResultColumn column_of(const Json& field) {
  const auto type = type_of(field);
  ResultColumn column{text_at(field, "/name")};
  if (type == FieldType::boolean) column.kind = ResultColumn::Kind::boolean;
  if (type && is_number(*type)) column.kind = ResultColumn::Kind::number;
  return column;
}

std::string scalar_text(const std::string& text, std::optional<FieldType> type) {
  if (type == FieldType::timestamp) {
    const auto microseconds = parse_number<std::int64_t>(text);
    return microseconds ? text_of(Instant(Duration(*microseconds))) : text;
  }
  if (type == FieldType::float64) {
    const auto number = parse_number<double>(text);
    return number ? text_of(*number) : text;
  }
  const auto value = type == FieldType::numeric ? parse_value(text, *type) : std::nullopt;
  return value ? text_of(*value) : text;
}

std::optional<std::string> cell_text(const Json& cell, const Json& field) {
  const Json& value = cell.at("v");
  if (value.is_null()) return std::nullopt;
  std::vector<std::string> members;
  if (value.is_array()) {
    Json item_field = field;
    item_field.erase("mode");
    for (const Json& item : value) members.push_back(cell_text(item, item_field).value_or("NULL"));
    return "[" + join(members, ", ") + "]";
  }
  if (!value.is_object()) return scalar_text(value.get<std::string>(), type_of(field));
  for (std::size_t index = 0; const Json& member : field.at("fields")) {
    members.push_back(text_at(member, "/name") + ": " + cell_text(value.at("f").at(index++), member).value_or("NULL"));
  }
  return "{" + join(members, ", ") + "}";
}

}  // namespace

void read_result(Session& session, const Job& job, ResultSink& sink) {
  Json fields;
  std::string next_page;
  std::int64_t rows_left = 0;
  do {
    http::Pairs parameters{{"location", session.dataset.location()},
                           {"maxResults", kRowsPerPage},
                           {"formatOptions.useInt64Timestamp", "true"}};
    if (!next_page.empty()) parameters.emplace_back("pageToken", next_page);
    Json page = session.api.get("queries/" + job.id(), parameters).body;
    if (fields.is_null()) {
      fields = page.value(Json::json_pointer("/schema/fields"), Json::array());
      rows_left = count_at(page, "/totalRows");
      sink.begin(fields | std::views::transform(column_of) | std::ranges::to<std::vector>());
    }
    ResultRow cells(fields.size());
    for (const Json& row : page["rows"]) {
      for (std::size_t column = 0; column < cells.size(); ++column)
        cells[column] = cell_text(row.at("f").at(column), fields[column]);
      sink.add_row(cells);
      --rows_left;
    }
    next_page = text_at(page, "/pageToken");
    if (!page.value("jobComplete", false) || rows_left < 0 || (next_page.empty() && rows_left > 0 && !fields.empty())) {
      throw Error(ErrorKind::transient, "BigQuery gave a result that differs from its stated size", "try again");
    }
  } while (!next_page.empty());
}

std::vector<ResultRow> rows_of(Session& session, const Job& job) {
  sql::RowCollector collector;
  read_result(session, job, collector);
  return std::move(collector.rows);
}

}  // namespace millrace::bigquery
