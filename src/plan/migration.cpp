#include "plan/migration.h"

#include <algorithm>
#include <ranges>

#include "base/format.h"
#include "base/hashing.h"
#include "model/naming.h"

namespace millrace::plan {
namespace {

using Status = StoredTable::Status;

constexpr std::size_t kSuffixSize = 6;

Column system_column(std::string_view name, FieldType type, std::string description) {
  return {.name = std::string(name), .type = type, .description = std::move(description)};
}

// Whether every value of one type has an exact form in the other.
bool widens_to(FieldType from, FieldType to) {
  return to == FieldType::string || (from == FieldType::int64 && is_number(to)) ||
         (from == FieldType::date && to == FieldType::timestamp);
}

// Works on a copy of the stored columns, noting each change that it makes.
class Planner {
 public:
  Planner(const TransferTable& table, const StoredTable& stored)
      : table_(table), fields_(all_fields(table)), migration_{.from = stored.status, .columns = stored.columns} {}

  Migration plan() && {
    rename_columns();
    ensure(system_column(kAccountIdColumn, FieldType::string, "The platform account that owns the row."));
    ensure(system_column(kRowIdColumn, FieldType::string, "SHA-256 of the account id and the row's values."));
    ensure(system_column(kSyncIdColumn, FieldType::string, "The run that wrote the row."));
    if (table_.mode == Mode::daily_snapshot) {
      ensure(system_column(kSnapshotDateColumn, FieldType::date, "The day of the snapshot, in the account's zone."));
    }
    for (const Field& field : fields_) {
      const std::string stored_name = migration_.column_of(field.id);
      ensure({.name = stored_name.empty() ? free_name(field.id) : stored_name,
              .type = field.type,
              .field = field.id,
              .renamed = table_.column_names.contains(field.id),
              .description = field.description});
    }
    ensure(system_column(kSyncedAtColumn, FieldType::timestamp, "When the row was loaded, in UTC."));
    return std::move(migration_);
  }

 private:
  Column* find(std::string_view name) {
    const auto found = std::ranges::find(migration_.columns, name, &Column::name);
    return found == migration_.columns.end() ? nullptr : &*found;
  }

  // A name goes to the field that was given it or is spelt like it, so the order of fields decides nothing.
  bool is_wanted_by_another(const std::string& name, const std::string& field_id) const {
    if (std::ranges::contains(table_.column_names | std::views::values, name)) return true;
    return name != field_id && std::ranges::any_of(fields_, [&](const Field& other) {
             return other.id != field_id && !table_.column_names.contains(other.id) && snake_case(other.id) == name;
           });
  }

  std::string free_name(const std::string& field_id) {
    if (const auto chosen = table_.column_names.find(field_id); chosen != table_.column_names.end()) {
      if (find(chosen->second) == nullptr) return chosen->second;
      throw Error(ErrorKind::definition,
                  formatted("column `{}` of `{}` already holds something other than `{}`", chosen->second, table_.name,
                            excerpt(field_id)),
                  "choose another name under `columns`, or drop that column in the warehouse");
    }
    std::string name = snake_case(field_id);
    if (is_valid_name(name) && !is_reserved_column(name) && find(name) == nullptr &&
        !is_wanted_by_another(name, field_id)) {
      return name;
    }
    return formatted("{}_{}", name.empty() ? "field" : name.substr(0, kLongestName - kSuffixSize - 1),
                     sha256_hex(field_id).substr(0, kSuffixSize));
  }

  // A column follows its entry under `columns`, values and all. Each steps aside first, so that names can be swapped.
  void rename_columns() {
    std::vector<std::pair<Column*, std::string>> moving;
    for (Column& column : migration_.columns) {
      if (!std::ranges::contains(fields_, column.field, &Field::id)) continue;
      const auto chosen = table_.column_names.find(column.field);
      const bool renamed = chosen != table_.column_names.end();
      if (renamed ? chosen->second != column.name : column.renamed) {
        moving.emplace_back(&column, std::exchange(column.name, {}));
      }
      column.renamed = renamed;
    }
    for (auto& [column, old_name] : moving) {
      column->name = free_name(column->field);
      migration_.changes.push_back({ColumnChange::Kind::rename, *column, old_name});
    }
  }

  void ensure(const Column& wanted) {
    Column* column = find(wanted.name);
    if (column == nullptr) {
      migration_.columns.push_back(wanted);
      if (migration_.from != Status::absent) migration_.changes.push_back({ColumnChange::Kind::add, wanted});
      return;
    }
    const FieldType type = wanted.type.value_or(FieldType::string);
    if (column->type && (column->type == type || widens_to(type, *column->type))) return;
    if (!column->type || !widens_to(*column->type, type)) {
      throw Error(ErrorKind::definition,
                  formatted("column `{}` of `{}` has a type that cannot hold every {} value", column->name, table_.name,
                            name_of(type)),
                  "rename or drop that column in the warehouse, and the next sync adds and fills it again");
    }
    column->type = type;
    migration_.changes.push_back({ColumnChange::Kind::widen, *column});
  }

  const TransferTable& table_;
  std::vector<Field> fields_;
  Migration migration_;
};

}  // namespace

std::vector<Field> all_fields(const TransferTable& table) {
  std::vector<Field> fields = table.query.fields;
  for (const Query& query : table.account_queries | std::views::values) {
    for (const Field& field : query.fields) {
      if (!std::ranges::contains(fields, field.id, &Field::id)) fields.push_back(field);
    }
  }
  return fields;
}

Migration plan_migration(const TransferTable& table, const StoredTable& stored) {
  if (stored.status == Status::foreign) {
    throw Error(ErrorKind::conflict, formatted("the warehouse has a `{}` that Millrace did not create", table.name),
                "rename or drop it, or give the transfer a `table_prefix`");
  }
  Migration migration = Planner(table, stored).plan();
  migration.description = table.description;
  migration.shape = {table.mode, table.query.aggregation};
  if (table.query.dated()) migration.day_column = migration.column_of(kDateField);
  if (table.mode == Mode::daily_snapshot) migration.day_column = kSnapshotDateColumn;
  migration.latest_view = keeps_snapshots(table.mode);
  migration.needed =
      stored.status != Status::intact || !migration.changes.empty() || migration.latest_view != stored.has_latest_view;
  return migration;
}

}  // namespace millrace::plan
