#include "destinations/bigquery/committing.h"

#include <algorithm>
#include <ranges>

#include "base/format.h"
#include "destinations/bigquery/ledger.h"
#include "destinations/bigquery/results.h"
#include "destinations/bigquery/staging.h"
#include "destinations/bigquery/statements.h"
#include "destinations/bigquery/upload.h"
#include "destinations/sql/own_table.h"
#include "model/naming.h"

namespace millrace::bigquery {
namespace {

// Loads may change 30,000 partitions of a table a day, and DML any number. At a commit every five minutes, loads of
// this size and one first load of the 4,000 allowed stay below that.
constexpr int kMostPartitionsPerLoad = 90;
// The state's last commit may be followed by one that it has not heard of.
constexpr int kReceiptsPerWriter = 2;

enum class Way : std::uint8_t { nothing, append, overwrite, statement };

// Those that Millrace fills. The user's own get their defaults.
std::vector<Column> columns_to_fill(const Table& table, const Record& record) {
  auto columns = table.columns();
  sql::attach_fields(columns, record.promised_fields);
  sql::attach_fields(columns, record.fields);
  std::erase_if(columns, [](const Column& column) {
    return !column.type || (column.field.empty() && !is_reserved_column(column.name));
  });
  return columns;
}

std::string condition_of(const Commit& commit, const Table& table) {
  std::string scope = sql::scope_condition(kGoogleSql, commit);
  if (scope.empty() || !table.requires_partition_filter()) return scope;
  return formatted("{} AND {}", scope, in_any_partition(table));
}

class Committer {
 public:
  Committer(Session& session, const Commit& commit, Ledger& ledger, const Record& record)
      : session_(session),
        commit_(commit),
        ledger_(ledger),
        table_(session.dataset.get(commit.table)),
        path_(session.dataset.path_of(commit.table)),
        condition_(condition_of(commit, table_)),
        file_(session.scratch_folder, columns_to_fill(table_, record), table_.partition_column(), commit.rows) {}

  Receipt run() && {
    if (file_.rows() != commit_.row_count) throw sql::wrong_row_count(commit_, file_.rows());
    if (!condition_.empty() && table_.rows() > 0) tally();
    way_ = cheapest_way();
    for (int tries = 1; !try_to_publish(tries); ++tries) {
    }
    return std::move(receipt_);
  }

 private:
  void tally() {
    const Job job = session_.jobs.run(session_.jobs.query(sql::tally_query(kGoogleSql, path_, commit_, condition_)));
    receipt_ = sql::receipt_from(rows_of(session_, job));
    rows_may_be_hidden_ =
        job.resource.value(Json::json_pointer("/statistics/rowLevelSecurityStatistics/rowLevelSecurityApplied"), false);
    for (const Deletion& deletion : receipt_.deleted | std::views::values) rows_deleted_ += deletion.rows;
  }

  [[nodiscard]] Way cheapest_way() const {
    if (rows_may_be_hidden_) return Way::statement;
    if (file_.rows() == 0) return rows_deleted_ == 0 ? Way::nothing : Way::statement;
    if (table_.rows() == 0) return Way::append;
    DaySet days = file_.days();
    for (const Deletion& deletion : receipt_.deleted | std::views::values) days.add(deletion.days);
    if (table_.partitions_of(days) > kMostPartitionsPerLoad) return Way::statement;
    if (rows_deleted_ == 0) return Way::append;
    return rows_deleted_ == table_.rows() ? Way::overwrite : Way::statement;
  }

  std::string statement() {
    if (file_.rows() == 0) return delete_statement(path_, condition_);
    if (!staging_) {
      const std::int64_t taken = staging_.emplace(session_, file_.columns()).load(file_);
      if (taken != file_.rows()) throw sql::wrong_row_count(commit_, taken);
    }
    const std::string staged = session_.dataset.path_of(staging_->name());
    return condition_.empty() ? insert_statement(path_, staged, file_.columns())
                              : merge_statement(path_, staged, file_.columns(), condition_);
  }

  PrepareJob job() {
    if (way_ == Way::statement) return session_.jobs.query(statement());
    return load_job(session_, file_, commit_.table, way_ == Way::append ? OldRows::kept : OldRows::replaced);
  }

  bool try_to_publish(int tries) {
    const std::string id = Jobs::new_id();
    const SendJob send = way_ == Way::nothing ? SendJob() : job()(id);
    while (true) {
      const Record record = ledger_.settle().value_or(Record());
      if (record.receipt_of(commit_.id)) return true;
      if (way_ == Way::overwrite && session_.dataset.get(commit_.table).rows() != rows_deleted_) {
        way_ = Way::statement;  // Rows that are not ours to replace have arrived.
        return false;
      }
      if (way_ == Way::nothing ? ledger_.save(after(record)) : ledger_.save_pending(id, after(record))) break;
    }
    if (way_ == Way::nothing) return true;
    const Job sent = session_.jobs.send_and_wait(id, send);
    ledger_.save_end(sent);
    if (!sent.succeeded()) session_.jobs.pause_or_give_up(sent, tries);
    return sent.succeeded();
  }

  void pin_if_needed(Record& record, const AccountScope& scope) const {
    const bool has_rows = file_.accounts().contains(scope.account);
    const auto pin = record.pins.find(scope.account);
    const bool was_empty = pin != record.pins.end() && pin->second.sync_id.empty();
    if (!record.has_view || scope.dropped || (has_rows && file_.synced_at() > record.loaded_until)) {
      record.pins.erase(scope.account);
    } else if (has_rows || !was_empty) {
      record.pins[scope.account] = {std::max(record.loaded_until, commit_.time), has_rows ? commit_.sync_id : ""};
    }
  }

  [[nodiscard]] Record after(Record record) const {
    record.keep_promises(table_.columns());
    for (const AccountScope& scope : commit_.scope) {
      record.holdings[scope.account] = {commit_.shape, scope.start};
      if (scope.dropped) record.holdings.erase(scope.account);
      pin_if_needed(record, scope);
    }
    record.loaded_until = std::max(record.loaded_until, commit_.time);
    record.rows += file_.rows() - rows_deleted_;
    record.last_sync_id = commit_.sync_id;
    record.last_rows_inserted = file_.rows();

    const std::string& writer = commit_.fence.writer;
    if (std::ranges::count(record.receipts, writer, &StoredReceipt::writer) >= kReceiptsPerWriter) {
      record.receipts.erase(std::ranges::find(record.receipts, writer, &StoredReceipt::writer));
    }
    record.receipts.push_back({commit_.id, writer, receipt_});
    return record;
  }

  Session& session_;
  const Commit& commit_;
  Ledger& ledger_;
  Table table_;
  std::string path_;
  std::string condition_;
  ParquetFile file_;

  Receipt receipt_;
  std::int64_t rows_deleted_ = 0;
  bool rows_may_be_hidden_ = false;  // By a row access policy, so the tally proves nothing.
  Way way_ = Way::statement;
  std::optional<StagingTable> staging_;
};

}  // namespace

Receipt commit_to_table(Session& session, const Commit& commit) {
  Ledger ledger(session, commit.table, {commit.fence, commit.id});
  const auto record = ledger.settle();
  if (!record)
    throw Error(ErrorKind::storage, formatted("`{}` was dropped during the run", commit.table), "sync again");
  if (auto earlier = record->receipt_of(commit.id)) return std::move(*earlier);
  return Committer(session, commit, ledger, *record).run();
}

}  // namespace millrace::bigquery
