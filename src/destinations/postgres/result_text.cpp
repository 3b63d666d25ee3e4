#include "destinations/postgres/result_text.h"

#include <libpq-fe.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/value.h"

namespace millrace::postgres {
namespace {

using Kind = ResultColumn::Kind;

std::string as_is(std::string_view text) {
  return std::string(text);
}

std::string boolean_text(std::string_view text) {
  return text_of(text == "t");
}

std::string float_text(std::string_view text) {
  return text_of(parse_number<double>(text).value());
}

std::string decimal_text(std::string_view text) {
  if (text.ends_with("NaN") || text.ends_with("Infinity")) return float_text(text);
  if (text.contains('.')) text = text.substr(0, text.find_last_not_of('0') + 1);
  return std::string(text.ends_with('.') ? text.substr(0, text.size() - 1) : text);
}

// What the calendar cannot hold, such as `infinity`, stays as it is.
std::string time_text(std::string_view text) {
  std::string iso(text.substr(0, text.find('+')));
  std::ranges::replace(iso, ' ', 'T');
  const auto instant = text.ends_with("BC") ? std::nullopt : parse_instant(iso + 'Z');
  return instant ? to_text(*instant) : std::string(text);
}

struct Type {
  Oid id = 0;  // These are the same in every version.
  Oid array_id = 0;
  Kind kind = Kind::text;
  std::string (*spell)(std::string_view) = as_is;
};

constexpr auto kTypes = std::to_array<Type>({
    {16, 1000, Kind::boolean, boolean_text},   // boolean
    {20, 1016, Kind::number},                  // bigint
    {21, 1005, Kind::number},                  // smallint
    {23, 1007, Kind::number},                  // integer
    {25, 1009},                                // text
    {700, 1021, Kind::number, float_text},     // real
    {701, 1022, Kind::number, float_text},     // double precision
    {1043, 1015},                              // varchar
    {1082, 1182},                              // date
    {1114, 1115, Kind::text, time_text},       // timestamp
    {1184, 1185, Kind::text, time_text},       // timestamptz
    {1700, 1231, Kind::number, decimal_text},  // numeric
});

// Takes one item from the front of an array's text.
std::string take_item(std::string_view& text, const Type& type) {
  if (!text.starts_with('"')) {
    const std::string_view item = text.substr(0, text.find_first_of(",}"));
    text.remove_prefix(item.size());
    return item == "NULL" ? std::string(item) : type.spell(item);
  }
  std::string item;
  std::size_t index = 1;
  for (; text.at(index) != '"'; ++index) item += text.at(text[index] == '\\' ? ++index : index);
  text.remove_prefix(index + 1);
  return type.spell(item);
}

// `{1.50,NULL}` gives `[1.5, NULL]`.
std::string array_text(std::string_view text, const Type& type) {
  std::string list;
  text.remove_prefix(text.find('{'));
  while (!text.empty()) {
    switch (text.front()) {
      case '{': list += '['; break;
      case '}': list += ']'; break;
      case ',': list += ", "; break;
      default: list += take_item(text, type); continue;
    }
    text.remove_prefix(1);
  }
  return list;
}

std::string spell(std::string_view text, Oid id) {
  for (const Type& type : kTypes) {
    if (id == type.id) return type.spell(text);
    if (id == type.array_id) return array_text(text, type);
  }
  return std::string(text);
}

}  // namespace

std::vector<ResultColumn> result_columns(const Result& result) {
  std::vector<ResultColumn> columns;
  for (int column = 0; column < PQnfields(result.get()); ++column) {
    const auto* type = std::ranges::find(kTypes, PQftype(result.get(), column), &Type::id);
    columns.push_back({PQfname(result.get(), column), type == kTypes.end() ? Kind::text : type->kind});
  }
  return columns;
}

int read_as_text(const Result& result, ResultSink& sink) {
  const PGresult* table = result.get();
  ResultRow cells;
  for (int row = 0; row < PQntuples(table); ++row) {
    cells.clear();
    for (int column = 0; column < PQnfields(table); ++column) {
      auto& cell = cells.emplace_back();
      if (PQgetisnull(table, row, column) == 0) cell = spell(PQgetvalue(table, row, column), PQftype(table, column));
    }
    sink.add_row(cells);
  }
  return PQntuples(table);
}

}  // namespace millrace::postgres
