#include "sandbox/bigquery/project/schema.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/project/database.h"
#include "sandbox/bigquery/project/refusal.h"

namespace millrace::sandbox::bigquery {
namespace {

constexpr std::size_t kMaxColumns = 10'000;
constexpr std::size_t kMaxColumnName = 300;
constexpr std::size_t kMaxColumnDescription = 1'024;

constexpr std::array<ScalarType, 11> kTypes{{{"STRING", "STRING", "VARCHAR", 2},
                                             {"BYTES", "BYTES", "BLOB", 2},
                                             {"INTEGER", "INT64", "BIGINT", 8},
                                             {"FLOAT", "FLOAT64", "DOUBLE", 8},
                                             {"NUMERIC", "NUMERIC", "DECIMAL(38, 9)", 16},
                                             {"BIGNUMERIC", "BIGNUMERIC", "DECIMAL(38, 9)", 32},
                                             {"BOOLEAN", "BOOL", "BOOLEAN", 1},
                                             {"DATE", "DATE", "DATE", 8},
                                             {"TIME", "TIME", "TIME", 8},
                                             {"DATETIME", "DATETIME", "TIMESTAMP", 8},
                                             {"TIMESTAMP", "TIMESTAMP", "TIMESTAMPTZ", 8}}};

// Each widens to those after it.
constexpr std::array<std::string_view, 4> kNumbers{"INTEGER", "NUMERIC", "BIGNUMERIC", "FLOAT"};

constexpr std::array kForbiddenPrefixes{"_table_",
                                        "_file_",
                                        "_partition",
                                        "_row_timestamp",
                                        "__root__",
                                        "_colidentifier",
                                        "_change_sequence_number",
                                        "_change_type",
                                        "_change_timestamp"};

void check_field(const Field& field) {
  const auto lower = to_lower(field.name);
  if (!is_column_name(field.name) ||
      std::ranges::any_of(kForbiddenPrefixes, [&](const char* prefix) { return lower.starts_with(prefix); })) {
    throw invalid(
        formatted("Invalid field name \"{}\". Fields must contain the allowed characters, be at most 300 "
                  "characters long, and not start with a reserved prefix.",
                  field.name));
  }
  if (!field.mode.empty() && field.mode != "NULLABLE" && !field.required() && !field.repeated()) {
    throw invalid(formatted("Invalid value for mode: {} is not a valid value", field.mode));
  }
  if (count_characters(field.description) > kMaxColumnDescription) {
    throw invalid(formatted("The description for field {} is too long. The maximum length is 1024.", field.name));
  }
  if (field.type == "RECORD") {
    if (field.fields.empty()) throw invalid(formatted("Field {} is type RECORD but has no schema", field.name));
    check_schema(field.fields);
  } else if (find_type(field.type) == nullptr) {
    throw invalid(formatted("Invalid value for type: {} is not a valid value", field.type));
  }
}

// Empty if the change is allowed.
std::string objection_to(const Field& before, const Field* after) {
  if (after == nullptr) return "is missing in new schema";
  if (before.type != after->type) return formatted("has changed type from {} to {}", before.type, after->type);
  if (before.repeated() == after->repeated() && (before.required() || !after->required())) return {};
  const auto mode = [](const Field& field) { return field.mode.empty() ? "NULLABLE" : field.mode; };
  return formatted("has changed mode from {} to {}", mode(before), mode(*after));
}

}  // namespace

const ScalarType* find_type(std::string_view name) {
  const auto* found = std::ranges::find_if(
      kTypes, [&](const ScalarType& type) { return same_name(type.api_name, name) || same_name(type.sql_name, name); });
  return found == kTypes.end() ? nullptr : found;
}

std::string sql_type(const Field& field) {
  std::vector<std::string> members;
  for (const Field& member : field.fields) members.push_back(member.name + ' ' + sql_type(member));
  const auto element =
      members.empty() ? std::string(find_type(field.type)->sql_name) : formatted("STRUCT<{}>", join(members, ", "));
  return field.repeated() ? formatted("ARRAY<{}>", element) : element;
}

std::string duckdb_type(const Field& field) {
  std::vector<std::string> members;
  for (const Field& member : field.fields) members.push_back(duckdb_name(member.name) + ' ' + duckdb_type(member));
  const auto element =
      members.empty() ? std::string(find_type(field.type)->duckdb_name) : formatted("STRUCT({})", join(members, ", "));
  return field.repeated() ? element + "[]" : element;
}

bool coerces(const Field& from, const Field& to) {
  if (from.repeated() != to.repeated()) return false;
  if (from.type == to.type) return std::ranges::equal(from.fields, to.fields, coerces);
  return !from.repeated() && std::ranges::contains(std::ranges::find(kNumbers, from.type), kNumbers.end(), to.type);
}

bool same_name(std::string_view left, std::string_view right) {
  return left.size() == right.size() && to_lower(left) == to_lower(right);
}

bool is_column_name(std::string_view name) {
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !name.empty() && name.size() <= kMaxColumnName && (name[0] < '0' || name[0] > '9') &&
         std::ranges::all_of(name, is_plain);
}

const Field* find_field(const Schema& schema, std::string_view name) {
  const auto found = std::ranges::find_if(schema, [&](const Field& field) { return same_name(field.name, name); });
  return found == schema.end() ? nullptr : &*found;
}

void check_schema(const Schema& schema) {
  if (schema.size() > kMaxColumns) throw invalid("Too many fields: a table may have 10000");
  std::set<std::string> names;
  for (const Field& field : schema) {
    check_field(field);
    if (!names.insert(to_lower(field.name)).second) {
      throw invalid(formatted("Field {} already exists in schema", field.name));
    }
  }
}

void check_evolution(const Schema& before, const Schema& after, const std::string& table) {
  const auto mismatch = [&](const std::string& detail) {
    return invalid(formatted("Provided Schema does not match Table {}. {}", table, detail));
  };
  for (const Field& field : before) {
    const Field* successor = find_field(after, field.name);
    const auto objection = objection_to(field, successor);
    if (!objection.empty()) throw mismatch(formatted("Field {} {}", field.name, objection));
    check_evolution(field.fields, successor->fields, table);
  }
  for (const Field& field : after) {
    if (field.required() && find_field(before, field.name) == nullptr) {
      throw mismatch(formatted("Cannot add required fields to an existing schema. (field: {})", field.name));
    }
  }
}

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

}  // namespace millrace::sandbox::bigquery
