#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "base/day_set.h"
#include "base/diagnostic.h"
#include "model/schema.h"

namespace arrow {
class RecordBatch;
}

namespace millrace {

// Who is writing. A writer's later epoch shuts out its earlier ones.
struct Fence {
  std::string writer;
  std::int64_t epoch = 0;
};

// What a commit does to one account.
struct AccountScope {
  std::string account;
  // The rows to delete: those whose day column is in the set (so none, if it is empty), or all if it is unset.
  std::optional<DaySet> days;
  bool dropped = false;  // The account leaves the table.
  Day start;             // Otherwise, its holding's start afterwards.
};

// Gives batches whose columns have the table's names, then null. Columns that a batch lacks are NULL.
using BatchSource = std::function<std::shared_ptr<arrow::RecordBatch>()>;

// Every mode and resync is this one operation: delete a scope and insert rows, atomically, once.
struct Commit {
  std::string id;
  std::string table;
  std::string sync_id;  // Becomes the newest snapshot of each account in the scope.
  Instant time;
  Fence fence;
  RowShape shape;
  std::string day_column;  // Empty if rows have no day.
  std::vector<AccountScope> scope;
  BatchSource rows;
  std::int64_t row_count = 0;  // The commit fails unless `rows` gives exactly this many.
};

struct Deletion {
  std::int64_t rows = 0;
  DaySet days;  // Those that had rows.

  bool operator==(const Deletion&) const = default;
};

// Proof that a commit took effect.
struct Receipt {
  std::map<std::string, Deletion> deleted;  // By account id, for those that lost rows.

  bool operator==(const Receipt&) const = default;
};

struct ResultColumn {
  enum class Kind : std::uint8_t { text, number, boolean };

  std::string name;
  Kind kind = Kind::text;
};

using ResultRow = std::vector<std::optional<std::string>>;

// Takes the result of a user's query: the columns once, then each row.
class ResultSink {
 public:
  virtual ~ResultSink() = default;

  virtual void begin(const std::vector<ResultColumn>& columns) = 0;
  virtual void add_row(const ResultRow& row) = 0;
};

// An open warehouse, for one thread. It may shut other programs out, so keep it briefly. Failures are thrown as Error.
class Warehouse {
 public:
  virtual ~Warehouse() = default;

  virtual StoredTable describe(const std::string& table) = 0;

  // Atomic. Unless the table was intact, it is accepted as it now is and its earlier receipts are forgotten.
  virtual void migrate(const std::string& table, const Migration& migration) = 0;

  // A second call with the same id does nothing and gives the same receipt. After a failure the outcome is unknown:
  // call again, or ask `find_receipt`. Throws Error(conflict) for a superseded epoch.
  virtual Receipt commit(const Commit& commit) = 0;

  virtual std::optional<Receipt> find_receipt(const std::string& table, const std::string& commit_id) = 0;

  // From now on, the writer's earlier epochs cannot commit to the table. Waits for a commit that is under way.
  virtual void raise_fence(const std::string& table, const Fence& fence) = 0;

  virtual void query(const std::string& sql, ResultSink& sink) = 0;

  // What about the warehouse puts loaded rows at risk.
  virtual Diagnostics caveats() { return {}; }
  // Since the last call.
  virtual std::int64_t take_bytes_billed() { return 0; }
};

enum class Access : std::uint8_t { read, write };

// A commit has a fixed cost, so rows are gathered for it, but not for so long that a slow backfill shows nothing.
struct CommitPace {
  std::int64_t rows = 125'000;
  Duration longest_gathering = std::chrono::minutes(1);
};

// A warehouse that can be opened. Thread-safe.
class Destination {
 public:
  virtual ~Destination() = default;

  // Opening to read creates nothing: a warehouse that does not exist yet is empty. If another program holds the
  // warehouse, this waits a while and then throws Error(conflict), naming it.
  virtual std::unique_ptr<Warehouse> open(Access access, const std::stop_token& stop) = 0;

  // Proves that a sync could write here, and leaves nothing behind.
  virtual void test(const std::stop_token& stop) = 0;

  [[nodiscard]] virtual CommitPace commit_pace() const { return {}; }
};

}  // namespace millrace
