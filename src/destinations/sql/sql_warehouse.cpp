#include "destinations/sql/sql_warehouse.h"

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "destinations/sql/own_table.h"
#include "destinations/sql/scope.h"
#include "destinations/sql/statements.h"

namespace millrace::sql {
namespace {

using Status = StoredTable::Status;

constexpr Dialect kStandard{identifier, literal, "VARCHAR"};

std::int64_t to_count(const std::optional<std::string>& text) {
  return parse_number<std::int64_t>(text.value_or("")).value_or(0);
}

}  // namespace

void SqlWarehouse::transaction(const std::function<void()>& work) {
  connection_->execute("BEGIN");
  try {
    work();
  } catch (...) {
    connection_->execute("ROLLBACK");
    throw;
  }
  connection_->execute("COMMIT");
}

std::string SqlWarehouse::contents_of(const std::string& table) {
  return connection_->value(contents_query(table)).value_or("");
}

StoredTable SqlWarehouse::describe(const std::string& table) {
  auto columns = connection_->columns_of(table);
  if (columns.empty()) return {.status = connection_->has_view(table) ? Status::foreign : Status::absent};
  const auto entry = ledger_.entry(table);
  if (!entry || !has_system_columns(columns)) return {.status = Status::foreign};

  const bool intact = attach_fields(columns, entry->fields) && contents_of(table) == entry->contents;
  return {.status = intact ? Status::intact : Status::altered,
          .columns = std::move(columns),
          .holdings = ledger_.holdings(table),
          .has_latest_view = entry->has_view && connection_->has_view(latest_view_of(table))};
}

void SqlWarehouse::migrate(const std::string& table, const Migration& migration) {
  const auto previous = ledger_.entry(table);
  const bool had_view = previous && previous->has_view;
  const std::string view = latest_view_of(table);
  if (migration.latest_view && !had_view && (connection_->has_view(view) || !connection_->columns_of(view).empty())) {
    throw name_is_taken(view);
  }
  transaction([&] {
    ledger_.create_if_missing();
    if (migration.from != Status::intact) ledger_.forget_receipts(table);
    if (migration.from == Status::absent) ledger_.forget_holdings(table);

    // A view fixes its columns when it is made.
    if (had_view) connection_->execute("DROP VIEW IF EXISTS " + identifier(view));
    for (const auto& statement : schema_statements(*connection_, table, migration)) connection_->execute(statement);
    if (migration.latest_view) {
      connection_->execute(formatted("CREATE VIEW {} AS {}", identifier(view), Ledger::latest_rows_query(table)));
    }

    ledger_.save_entry(table, {field_columns(migration.columns), migration.latest_view, contents_of(table)});
  });
}

Receipt SqlWarehouse::delete_scope(const Commit& commit) {
  const std::string condition = scope_condition(kStandard, commit);
  if (condition.empty()) return {};
  Receipt receipt =
      receipt_from(connection_->rows(tally_query(kStandard, identifier(commit.table), commit, condition)));
  if (!receipt.deleted.empty()) {
    connection_->execute(formatted("DELETE FROM {} AS target WHERE {}", identifier(commit.table), condition));
  }
  return receipt;
}

// The warehouse is asked what it got, as DuckDB's ingest can fail without saying so.
void SqlWarehouse::insert_rows(const Commit& commit) {
  const auto count_rows = [&] {
    return to_count(connection_->value("SELECT count(*) FROM " + identifier(commit.table)));
  };
  const std::int64_t before = count_rows();
  connection_->append(commit.table, commit.rows);
  if (const std::int64_t inserted = count_rows() - before; inserted != commit.row_count) {
    throw wrong_row_count(commit, inserted);
  }
}

Receipt SqlWarehouse::commit(const Commit& commit) {
  Receipt receipt;
  transaction([&] {
    if (auto earlier = ledger_.receipt(commit.table, commit.id)) {
      receipt = std::move(*earlier);
      return;
    }
    ledger_.check_fence(commit.fence);
    receipt = delete_scope(commit);
    insert_rows(commit);
    ledger_.record(commit, receipt);
    ledger_.save_contents(commit.table, contents_of(commit.table));
  });
  return receipt;
}

std::optional<Receipt> SqlWarehouse::find_receipt(const std::string& table, const std::string& commit_id) {
  return ledger_.receipt(table, commit_id);
}

void SqlWarehouse::raise_fence(const std::string& /*table*/, const Fence& fence) {
  transaction([&] {
    ledger_.create_if_missing();
    ledger_.raise_fence(fence);
  });
}

void SqlWarehouse::query(const std::string& sql, ResultSink& sink) {
  connection_->confine();
  connection_->query(sql, sink);
}

}  // namespace millrace::sql
