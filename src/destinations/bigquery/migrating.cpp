#include "destinations/bigquery/migrating.h"

#include <algorithm>

#include "base/format.h"
#include "destinations/bigquery/describing.h"
#include "destinations/bigquery/ledger.h"
#include "destinations/bigquery/statements.h"
#include "destinations/sql/own_table.h"

namespace millrace::bigquery {
namespace {

using Status = StoredTable::Status;

class Migrator {
 public:
  Migrator(Session& session, const std::string& name, const Migration& migration)
      : session_(session), dataset_(session.dataset), name_(name), migration_(migration), ledger_(session, name) {}

  void run() {
    refuse_what_bigquery_cannot_do();
    dataset_.create_if_missing();
    rename_columns();
    Record record;
    do {
      record = with_promises(ledger_.settle());
    } while (!ledger_.save(record));

    if (migration_.from != Status::absent || !dataset_.create(name_, table_for(migration_))) add_columns();
    for (const ColumnChange& change : migration_.changes) {
      if (change.kind != ColumnChange::Kind::widen) continue;
      session_.jobs.run(session_.jobs.query(widen_statement(dataset_.path_of(name_), change.column)));
    }
    if (migration_.latest_view) ledger_.write_latest_view(record);
  }

 private:
  void refuse_what_bigquery_cannot_do() {
    for (const auto& [kind, column, old_name] : migration_.changes) {
      if (kind == ColumnChange::Kind::widen && !is_number(column.type.value_or(FieldType::string))) {
        throw Error(ErrorKind::definition,
                    formatted("BigQuery cannot change column `{}` of `{}` to {}", column.name, name_,
                              type_name(column.type.value_or(FieldType::string))),
                    "rename or drop that column in the warehouse, and the next sync adds and fills it again");
      }
      if (kind == ColumnChange::Kind::rename && old_name == dataset_.get(name_).partition_column()) {
        throw Error(ErrorKind::definition,
                    formatted("BigQuery cannot rename `{}`, by which `{}` is partitioned", old_name, name_),
                    "undo that change under `columns`, or give the table a new name too");
      }
    }
  }

  // The record of the table as it now stands.
  Record accepted(Record record) {
    const auto table = dataset_.find(name_);
    if (!table) return {.has_view = record.has_view};
    record.keep_fields_in(table->columns());
    // Another writer may just have made or accepted the table, and have committed since.
    if (migration_.from != Status::altered || describe_table(session_, name_).status == Status::intact) return record;
    return {.fields = record.fields,
            .holdings = record.holdings,
            .has_view = record.has_view,
            .pins = record.pins,
            .loaded_until = record.loaded_until,
            .rows = table->rows()};
  }

  // False if another writer has made these renames, as a second swap of two names would undo the first.
  bool rename_in(Record& record) const {
    const auto all_are_named = [&](const auto& name_in) {
      return std::ranges::all_of(migration_.changes, [&](const ColumnChange& change) {
        const auto known = std::ranges::find(record.fields, change.column.field, &Column::field);
        return change.kind != ColumnChange::Kind::rename ||
               (known != record.fields.end() && known->name == name_in(change));
      });
    };
    if (all_are_named([](const ColumnChange& change) { return change.column.name; })) return false;
    if (!all_are_named([](const ColumnChange& change) { return change.old_name; })) throw sql::overtaken(name_);
    for (const ColumnChange& change : migration_.changes) {
      if (change.kind == ColumnChange::Kind::rename)
        *std::ranges::find(record.fields, change.column.field, &Column::field) = change.column;
    }
    return true;
  }

  void rename_columns() {
    const std::string statement = rename_statement(dataset_.path_of(name_), migration_.changes);
    if (statement.empty()) return;
    for (int tries = 1;; ++tries) {
      const std::string id = Jobs::new_id();
      Record outcome;
      do {
        outcome = accepted(ledger_.settle().value_or(Record()));
        if (!rename_in(outcome)) return;
      } while (!ledger_.save_pending(id, outcome));
      const Job job = session_.jobs.send_and_wait(id, session_.jobs.query(statement)(id));
      if (job.succeeded()) return;
      session_.jobs.pause_or_give_up(job, tries);
    }
  }

  Record with_promises(const std::optional<Record>& stored) {
    // A table of ours gets its ledger first.
    if (!stored && dataset_.find(name_) && !Ledger(session_, name_).read()) throw sql::name_is_taken(name_);
    Record record = accepted(stored.value_or(Record()));
    const std::string view = sql::latest_view_of(name_);
    if (migration_.latest_view && !record.has_view && dataset_.find(view)) throw sql::name_is_taken(view);
    if (!migration_.latest_view && record.has_view) dataset_.drop(view);
    record.has_view = migration_.latest_view;

    for (const Column& column : sql::field_columns(migration_.columns)) {
      const auto known = std::ranges::find(record.fields, column.field, &Column::field);
      if (known == record.fields.end()) {
        record.promised_fields.push_back(column);
      } else if (known->name == column.name) {
        *known = column;
      } else {
        throw sql::overtaken(name_);
      }
    }
    return record;
  }

  // A patch replaces the whole list, so the columns that are there go back just as they came, policies and all.
  void add_columns() {
    while (true) {
      const Table table = dataset_.get(name_);
      const auto existing = table.columns();
      Json schema = table.resource.at("schema");
      for (const Column& column : migration_.columns) {
        if (!std::ranges::contains(existing, column.name, &Column::name)) schema["fields"].push_back(field_of(column));
      }
      if (schema["fields"].size() == existing.size() || dataset_.patch(name_, {{"schema", schema}}, table.etag()))
        return;
    }
  }

  Session& session_;
  Dataset& dataset_;
  const std::string& name_;
  const Migration& migration_;
  Ledger ledger_;
};

}  // namespace

void migrate_table(Session& session, const std::string& name, const Migration& migration) {
  Migrator(session, name, migration).run();
}

}  // namespace millrace::bigquery
