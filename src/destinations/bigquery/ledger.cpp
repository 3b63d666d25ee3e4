#include "destinations/bigquery/ledger.h"

#include "base/format.h"
#include "destinations/bigquery/statements.h"
#include "destinations/sql/own_table.h"
#include "model/naming.h"

namespace millrace::bigquery {
namespace {

// A live writer sends its job within moments of saving the id. To forestall it is safe, and only costs it another try.
constexpr auto kPatienceForOthers = std::chrono::seconds(30);

}  // namespace

Ledger::Ledger(Session& session, std::string table, Caller caller)
    : session_(session),
      table_(std::move(table)),
      view_(formatted("{}_ledger_{}", kOwnTablePrefix, table_)),
      caller_(std::move(caller)) {}

bool Ledger::load() {
  const auto view = session_.dataset.find(view_);
  page_ = view ? from_view_query(text_at(view->resource, "/view/query"), table_) : LedgerPage();
  etag_ = view.transform(&Table::etag);
  return view.has_value();
}

bool Ledger::store(const LedgerPage& page) {
  if (page.record.has_view && page.record.pins != page_.record.pins && session_.dataset.find(table_)) {
    write_latest_view(page.record);
  }
  Json view = view_of(to_view_query(page, table_));
  view["description"] =
      formatted("Millrace's notes on `{}`. Do not change or drop this while that table is in use.", table_);
  const auto stored = etag_ ? session_.dataset.patch(view_, view, *etag_) : session_.dataset.create(view_, view);
  if (!stored) return false;
  page_ = page;
  // A table that outlived its ledger would be taken for somebody else's.
  etag_ = session_.dataset.make_lasting(view_, *stored).etag();
  return true;
}

std::optional<Ledger::Reading> Ledger::read() {
  if (!load()) return std::nullopt;
  const auto job = page_.pending ? session_.jobs.find(page_.pending->id) : std::nullopt;
  if (job && job->succeeded()) return Reading{page_.pending->outcome, *etag_ + job->id()};
  return Reading{page_.record, *etag_};
}

Job Ledger::end_of(const PendingJob& pending) {
  const bool is_own = !caller_.commit_id.empty() && pending.commit_id == caller_.commit_id;
  const bool is_superseded = pending.fence.writer == caller_.fence.writer && pending.fence.epoch < caller_.fence.epoch;
  const Instant give_up = session_.api.now() + kPatienceForOthers;
  for (int round = 1; !is_own && !is_superseded && session_.api.now() < give_up; ++round) {
    if (auto job = session_.jobs.find(pending.id)) return std::move(*job);
    session_.api.pause(round);
  }
  return session_.jobs.find_or_forestall(pending.id);
}

bool Ledger::close(const Job& job, bool just_ended) {
  LedgerPage page{.record = job.succeeded() ? page_.pending->outcome : page_.record, .epochs = page_.epochs};

  if (job.succeeded() && just_ended) page.record.modified = session_.dataset.get(table_).modified();
  return store(page);
}

std::optional<Record> Ledger::settle() {
  while (load()) {
    const auto epoch = page_.epochs.find(caller_.fence.writer);
    if (epoch != page_.epochs.end() && epoch->second > caller_.fence.epoch) throw sql::superseded();
    if (!page_.pending || close(end_of(*page_.pending), false)) return page_.record;
  }
  return std::nullopt;
}

bool Ledger::save(const Record& record) {
  return store({.record = record, .epochs = page_.epochs});
}

bool Ledger::save_pending(const std::string& job_id, const Record& outcome) {
  return store({page_.record, PendingJob{job_id, caller_.commit_id, caller_.fence, outcome}, page_.epochs});
}

// Only another writer who has closed this very job can come between.
void Ledger::save_end(const Job& job) {
  close(job, true);
}

void Ledger::raise_fence() {
  while (settle()) {
    LedgerPage page = page_;
    page.epochs[caller_.fence.writer] = caller_.fence.epoch;
    if (store(page)) return;
  }
}

void Ledger::write_latest_view(const Record& record) {
  const std::string name = sql::latest_view_of(table_);
  Dataset& dataset = session_.dataset;
  const Json view = view_of(latest_rows_query(dataset.path_of(table_), dataset.get(table_), record.pins));
  std::optional<Table> stored;
  while (!stored) {
    const auto existing = dataset.find(name);
    stored = existing ? dataset.patch(name, view, existing->etag()) : dataset.create(name, view);
  }
  dataset.make_lasting(name, *stored);
}

}  // namespace millrace::bigquery
