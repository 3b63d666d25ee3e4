#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/destination.h"

namespace millrace::bigquery {

struct StoredReceipt {
  std::string commit_id;
  std::string writer;
  Receipt receipt;
};

// Says which snapshot of an account is the newest where load times cannot: it has no rows, or the clock went back.
struct Pin {
  Instant until;        // Rows loaded later are newer still.
  std::string sync_id;  // Empty if it has no rows.

  auto operator<=>(const Pin&) const = default;
};

// What Millrace keeps in BigQuery about one of its tables.
struct Record {
  std::vector<Column> fields;
  std::vector<Column> promised_fields;  // Their columns were about to be added.
  std::map<std::string, Holding> holdings;
  bool has_view = false;
  std::map<std::string, Pin> pins;      // By account id.
  Instant loaded_until;                 // No row has a later load time.
  std::vector<StoredReceipt> receipts;  // Each writer's last few, oldest first.

  // For noticing changes by others.
  std::int64_t rows = 0;
  std::string modified;  // The table's time of change, when it was last known to be as we left it.
  std::string last_sync_id;
  std::int64_t last_rows_inserted = 0;

  [[nodiscard]] std::optional<Receipt> receipt_of(const std::string& commit_id) const;
  // Makes `fields` of the promised ones that have one of these columns.
  void keep_promises(const std::vector<Column>& columns);
  // Leaves as `fields` those, promised or not, that have one of these columns.
  void keep_fields_in(const std::vector<Column>& columns);
};

// A job that is about to be sent, or was sent with an outcome that the ledger does not have yet.
struct PendingJob {
  std::string id;
  std::string commit_id;  // Empty if it changes columns.
  Fence fence;
  Record outcome;  // The record if it succeeds.
};

struct LedgerPage {
  Record record;
  std::optional<PendingJob> pending;
  std::map<std::string, std::int64_t> epochs;  // By writer.
};

// The query of a view that gives the page as one value. Throws Error(too_large) if a view cannot hold it.
std::string to_view_query(const LedgerPage& page, const std::string& table);
LedgerPage from_view_query(const std::string& query, const std::string& table);

}  // namespace millrace::bigquery
