#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/field.h"
#include "model/table_definition.h"

namespace millrace {

struct Column {
  std::string name;
  std::optional<FieldType> type;  // Unset for a type that Millrace does not write.
  std::string field;              // The id of the field it holds. Empty for system columns and the user's own.
  bool renamed = false;           // The name came from `columns:`.
  std::string description;        // Written when the column is made, and never again.
};

// What a row of an account means. Rows of different shapes must not mix.
struct RowShape {
  Mode mode = Mode::incremental;
  Aggregation aggregation = Aggregation::daily;

  bool operator==(const RowShape&) const = default;
};

// What a table holds of one account.
struct Holding {
  RowShape shape;
  Day start;  // No row is older. The warehouse keeps this so that losing the state cannot hide what is at stake.
};

// A table as the warehouse has it now.
struct StoredTable {
  enum class Status : std::uint8_t {
    absent,
    foreign,  // Something that Millrace did not create has the name.
    altered,  // Ours, but rows or columns were added or lost since the last commit.
    intact,
  };

  Status status = Status::absent;
  std::vector<Column> columns;
  std::map<std::string, Holding> holdings;  // By account id.
  bool has_latest_view = false;
};

struct ColumnChange {
  enum class Kind : std::uint8_t { add, widen, rename };

  Kind kind = Kind::add;
  Column column;  // As it will be.
  std::string old_name;
};

constexpr auto keywords(ColumnChange::Kind /*tag*/) {
  return std::array{"add", "widen", "rename"};
}

// Takes a table from what `describe` found to what a definition needs.
struct Migration {
  StoredTable::Status from = StoredTable::Status::absent;
  std::vector<Column> columns;        // All of them afterwards, in order.
  std::vector<ColumnChange> changes;  // For a table that exists, in the order to make them.
  std::string description;            // Of the table.
  RowShape shape;
  std::string day_column;    // By which commits delete. Empty if rows have no day.
  bool latest_view = false;  // Whether the table has one afterwards.
  bool needed = false;

  // Empty if no column holds that field.
  [[nodiscard]] std::string column_of(std::string_view field) const {
    const auto found = std::ranges::find(columns, field, &Column::field);
    return found == columns.end() ? std::string() : found->name;
  }
};

}  // namespace millrace
