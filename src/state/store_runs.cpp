#include <fcntl.h>

#include "base/file.h"
#include "base/format.h"
#include "base/hashing.h"
#include "state/sqlite_store.h"
#include "state/stored_values.h"

namespace millrace::state {
namespace {

class FileLease final : public Lease {
 public:
  FileLease(std::string transfer, std::unique_ptr<File> lock, Fence fence)
      : transfer_(std::move(transfer)), lock_(std::move(lock)), fence_(std::move(fence)) {}

  [[nodiscard]] const std::string& transfer() const override { return transfer_; }
  [[nodiscard]] const Fence& fence() const override { return fence_; }

 private:
  std::string transfer_;
  std::unique_ptr<File> lock_;
  Fence fence_;
};

}  // namespace

SqliteStore::SqliteStore(std::filesystem::path folder) : files_(std::move(folder)) {}

std::unique_ptr<Lease> SqliteStore::acquire(const std::string& transfer) {
  auto lock = std::make_unique<File>(files_.lock_file(transfer), O_RDWR | O_CREAT);
  if (!lock->try_lock()) return nullptr;
  Fence fence;
  database_.transaction([&] {
    // Epochs keep up with real time, so that a state restored from a backup is not shut out of the warehouse.
    const Instant real_time = std::chrono::floor<Duration>(std::chrono::system_clock::now());
    database_.query(
        "INSERT INTO leases VALUES (?1, ?2, ?3) ON CONFLICT (transfer) DO UPDATE "
        "SET epoch = CASE WHEN leases.epoch < ?3 THEN ?3 ELSE leases.epoch + 1 END RETURNING writer, epoch",
        {transfer, random_uuid(), stored(real_time)}, [&](const Row& row) { fence = {row.text(0), row.integer(1)}; });

    const auto dead =
        database_.query_text("SELECT id FROM runs WHERE transfer = ?1 AND status = 'running'", {transfer});
    if (dead) history_.bury(*dead);
  });
  return std::make_unique<FileLease>(transfer, std::move(lock), std::move(fence));
}

void SqliteStore::under_lease(const Lease& lease, const std::function<void()>& work) {
  database_.transaction([&] {
    if (!database_.query_text("SELECT 1 FROM leases WHERE transfer = ?1 AND epoch = ?2",
                              {lease.transfer(), lease.fence().epoch})) {
      throw Error(ErrorKind::conflict, formatted("a later run has taken over transfer `{}`", lease.transfer()),
                  "see `millrace runs` for its outcome");
    }
    work();
  });
}

void SqliteStore::save_run(const Run& run) {
  history_.save(run);
}

std::vector<Run> SqliteStore::runs(const std::string& transfer, const std::string& id_prefix, int limit) {
  return history_.whole_runs(transfer, id_prefix, limit);
}

std::vector<Attempt> SqliteStore::attempts(const std::string& transfer) {
  std::vector<Attempt> found;
  database_.query(
      "SELECT location, table_name, run_id, intent, from_day, to_day, definition, accounts, owed, interrupted "
      "FROM attempts "
      "WHERE transfer = ?1 ORDER BY sequence",
      {transfer}, [&](const Row& row) {
        found.push_back({{row.text(0), row.text(1)},
                         row.text(2),
                         intent_at(row, 3),
                         row.text(6),
                         texts_at(row, 7),
                         row.integer(8) != 0,
                         row.integer(9) != 0});
      });
  return found;
}

void SqliteStore::begin_attempt(const Lease& lease, const Attempt& attempt) {
  under_lease(lease, [&] {
    database_.execute(
        "INSERT INTO attempts (transfer, location, table_name, run_id, intent, from_day, to_day, definition, "
        "accounts, owed, interrupted) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, 1, 1)",
        {lease.transfer(), attempt.target.location, attempt.target.table, attempt.run_id, stored(attempt.intent.kind),
         stored(attempt.intent.from), stored(attempt.intent.to), attempt.definition, stored(attempt.accounts)});
  });
}

void SqliteStore::finish_run(const Lease& lease, const Run& run, const std::vector<AttemptEnd>& ends) {
  under_lease(lease, [&] {
    for (const auto& [target, carries_on, owed, interrupted] : ends) {
      if (carries_on) {
        database_.execute("UPDATE attempts SET owed = ?3, interrupted = ?4 WHERE run_id = ?1 AND table_name = ?2",
                          {run.id, target.table, owed ? 1 : 0, interrupted ? 1 : 0});
      } else {
        database_.execute("DELETE FROM attempts WHERE transfer = ?1 AND location = ?2 AND table_name = ?3",
                          {lease.transfer(), target.location, target.table});
      }
    }
    save_run(run);
  });
}

void SqliteStore::block(const std::string& scope, Instant until) {
  database_.execute(
      "INSERT INTO quota_blocks VALUES (?1, ?2) "
      "ON CONFLICT (scope) DO UPDATE SET blocked_until = ?2 WHERE quota_blocks.blocked_until < ?2",
      {scope, stored(until)});
}

std::optional<Instant> SqliteStore::blocked_until(const std::string& scope) {
  std::optional<Instant> until;
  files_.reader().query("SELECT blocked_until FROM quota_blocks WHERE scope = ?1", {scope},
                        [&](const Row& row) { until = instant_at(row, 0); });
  return until;
}

}  // namespace millrace::state
