#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace millrace::sandbox::bigquery {

struct Field {
  std::string name;
  std::string type;  // As the API spells it in replies: INTEGER, not INT64.
  std::string mode;  // Empty means NULLABLE.
  std::string description;
  std::vector<std::string> policy_tags;
  std::vector<Field> fields;  // Of a RECORD.

  [[nodiscard]] bool repeated() const { return mode == "REPEATED"; }
  [[nodiscard]] bool required() const { return mode == "REQUIRED"; }
};

using Schema = std::vector<Field>;

struct ScalarType {
  std::string_view api_name;
  std::string_view sql_name;
  std::string_view duckdb_name;
  int bytes;  // What a value is billed as, beside its length if it has one.
};

// By either of BigQuery's names, in any letter case. Null for RECORD and for what is no type.
const ScalarType* find_type(std::string_view name);

// INT64, ARRAY<STRING>
std::string sql_type(const Field& field);
std::string duckdb_type(const Field& field);

// Whether a value is converted without a CAST, which is also how a column may be widened.
bool coerces(const Field& from, const Field& to);

// Column names ignore letter case.
bool same_name(std::string_view left, std::string_view right);
bool is_column_name(std::string_view name);
const Field* find_field(const Schema& schema, std::string_view name);

// These throw Refusal.
void check_schema(const Schema& schema);
// What tables.patch and an appending load may do. `table` is for the message.
void check_evolution(const Schema& before, const Schema& after, const std::string& table);

std::size_t count_characters(std::string_view text);

}  // namespace millrace::sandbox::bigquery
