#include "destinations/sql/sql_warehouse.h"

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "base/format.h"
#include "destinations/sql/own_table.h"
#include "destinations/sql/scope.h"

namespace millrace::sql {
namespace {

using Status = StoredTable::Status;
using Purpose = Connection::Purpose;

bool is_made(const Migration& migration, const StoredTable& stored) {
  const auto meaning = [](const Column& column) {
    return std::tie(column.name, column.type, column.field, column.renamed);
  };
  return stored.status == Status::intact && stored.has_latest_view == migration.latest_view &&
         std::ranges::all_of(migration.columns, [&](const Column& column) {
           return std::ranges::contains(stored.columns, meaning(column), meaning);
         });
}

bool is_outdated(const Migration& migration, const StoredTable& stored) {
  return stored.status != migration.from || std::ranges::any_of(stored.columns, [&](const Column& column) {
           return !column.field.empty() && migration.column_of(column.field).empty();
         });
}

}  // namespace

StoredTable SqlWarehouse::look_at(const std::string& table) {
  auto columns = connection_->columns_of(table);
  if (columns.empty()) return {.status = connection_->has_view(table) ? Status::foreign : Status::absent};
  const auto entry = ledger_.entry(table);
  if (!entry || !has_system_columns(columns)) return {.status = Status::foreign};

  for (const Column& field : entry->fields) {
    const auto column = std::ranges::find(columns, connection_->stored_name(field.name), &Column::name);
    if (column != columns.end()) column->name = field.name;
  }
  const bool intact =
      attach_fields(columns, entry->fields) && ledger_.is_whole() && connection_->contents_of(table) == entry->contents;
  return {.status = intact ? Status::intact : Status::altered,
          .columns = std::move(columns),
          .holdings = ledger_.holdings(table),
          .has_latest_view = entry->has_view && connection_->has_view(latest_view_of(table))};
}

StoredTable SqlWarehouse::describe(const std::string& table) {
  StoredTable stored;
  connection_->transaction(Purpose::look, table, [&] { stored = look_at(table); });
  return stored;
}

void SqlWarehouse::migrate(const std::string& table, const Migration& migration) {
  connection_->transaction(Purpose::define, table, [&] {
    // Another writer may have had its turn since the migration was planned.
    const StoredTable stored = look_at(table);
    if (is_made(migration, stored)) return;
    if (is_outdated(migration, stored)) throw overtaken(table);
    const auto previous = ledger_.entry(table);
    const bool had_view = previous && previous->has_view;
    const std::string view = latest_view_of(table);
    if (migration.latest_view && !had_view && (connection_->has_view(view) || !connection_->columns_of(view).empty())) {
      throw name_is_taken(view);
    }

    ledger_.create_if_missing();
    if (migration.from != Status::intact) ledger_.forget_receipts(table);
    if (migration.from == Status::absent) ledger_.forget_holdings(table);
    connection_->change_schema({table, migration, had_view});
    ledger_.save_entry(
        table, {field_columns(migration.columns), migration.latest_view,
                migration.from == Status::intact ? previous.value().contents : connection_->contents_of(table)});
  });
}

Receipt SqlWarehouse::delete_scope(const Commit& commit) {
  const Dialect dialect = connection_->dialect();
  const std::string table = connection_->qualified(commit.table);
  const std::string condition = scope_condition(dialect, commit);
  if (condition.empty()) return {};
  Receipt receipt = receipt_from(connection_->rows(tally_query(dialect, table, commit, condition)));
  if (!receipt.deleted.empty()) connection_->execute(formatted("DELETE FROM {} AS target WHERE {}", table, condition));
  return receipt;
}

Receipt SqlWarehouse::commit(const Commit& commit) {
  Receipt receipt;
  connection_->transaction(Purpose::load, commit.table, [&] {
    if (auto earlier = ledger_.receipt(commit.table, commit.id)) {
      receipt = std::move(*earlier);
      return;
    }
    ledger_.check_fence(commit.fence);
    receipt = delete_scope(commit);
    // Each attempt reads a copy of the source, from its start.
    const std::int64_t taken = connection_->append(commit.table, BatchSource(commit.rows));
    if (taken != commit.row_count) throw wrong_row_count(commit, taken);
    ledger_.record(commit, receipt);
    if (connection_->contents_follow_commits())
      ledger_.save_contents(commit.table, connection_->contents_of(commit.table));
  });
  return receipt;
}

std::optional<Receipt> SqlWarehouse::find_receipt(const std::string& table, const std::string& commit_id) {
  return ledger_.receipt(table, commit_id);
}

void SqlWarehouse::raise_fence(const std::string& table, const Fence& fence) {
  connection_->transaction(Purpose::define, table, [&] {
    ledger_.create_if_missing();
    ledger_.raise_fence(fence);
  });
}

void SqlWarehouse::query(const std::string& sql, ResultSink& sink) {
  connection_->confine();
  connection_->query(sql, sink);
}

}  // namespace millrace::sql
