#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "destinations/bigquery/record.h"
#include "destinations/bigquery/table.h"
#include "destinations/sql/scope.h"

// The GoogleSQL that is sent. Tables are given as quoted paths, and always get an alias, since a column may have its
// table's name.
namespace millrace::bigquery {

std::string identifier(std::string_view name);
std::string literal(std::string_view text);

inline constexpr sql::Dialect kGoogleSql{identifier, literal, "STRING"};

// Deletes the rows that meet the condition, and inserts those of `staging`.
std::string merge_statement(const std::string& table, const std::string& staging, const std::vector<Column>& columns,
                            const std::string& condition);
std::string insert_statement(const std::string& table, const std::string& staging, const std::vector<Column>& columns);
std::string delete_statement(const std::string& table, const std::string& condition);

// All of the renames at once. Empty if there are none.
std::string rename_statement(const std::string& table, const std::vector<ColumnChange>& changes);
std::string widen_statement(const std::string& table, const Column& column);

// A condition that every row of `target` meets, and that satisfies a table which requires a partition filter.
std::string in_any_partition(const Table& table);

// Each account's newest snapshot.
std::string latest_rows_query(const std::string& path, const Table& table, const std::map<std::string, Pin>& pins);
// Counts all rows, and those of one run.
std::string row_counts_query(const std::string& path, const Table& table, const std::string& sync_id);

}  // namespace millrace::bigquery
