#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/dates.h"
#include "sandbox/kit/http_message.h"

// What the sandbox tells a test about its clients.
namespace millrace::sandbox::bigquery {

enum class Endpoint : std::uint8_t {
  get_dataset,
  insert_dataset,
  patch_dataset,
  list_tables,
  get_table,
  insert_table,
  patch_table,
  delete_table,
  insert_job,
  get_job,
  cancel_job,
  query_results,  // GET queries/{id}
  multipart_upload,
  start_upload,
  upload_chunk,
  upload_status,  // PUT with `Content-Range: bytes */N`
  unknown,
};

// The log keeps no uploaded bytes in `body`. Calls about a job or an upload carry its id, table and SQL.
struct Request : HttpRequest {
  Endpoint endpoint = Endpoint::unknown;
  std::string account;  // The project.
  std::string dataset;
  std::string table;  // Of a call about a table; of a load, its destination.
  std::string job_id;
  std::string sql;
  bool dry_run = false;
  Instant time;    // By the sandbox's clock.
  int status = 0;  // 0 until it is answered, and if the connection was dropped.
};

// What a job did. Partitions are named as BigQuery does: "20260301", "202603", "__NULL__".
struct JobRecord {
  std::string id;
  std::string kind;  // "load" or "query".
  std::string state;
  std::string sql;
  std::string statement_type;  // "SELECT", "MERGE", "SCRIPT"...
  std::string disposition;     // Of a load.
  std::string table;           // The one written, without its dataset.
  std::int64_t bytes_uploaded = 0;
  std::int64_t rows_inserted = 0;  // By a load too.
  std::int64_t rows_deleted = 0;   // Likewise.
  std::int64_t rows_updated = 0;
  std::vector<std::string> partitions_touched;  // Sorted.
  std::vector<std::string> partitions_scanned;  // Sorted.
  std::int64_t bytes_processed = 0;
  std::int64_t bytes_billed = 0;
  std::string error_reason;  // Empty unless it failed.
  std::string error_message;
};

// Values as the API writes them, but timestamps as 2026-03-08T07:00:00Z, arrays as [a, b] and structs as {a, b}.
using TextRows = std::vector<std::vector<std::optional<std::string>>>;

}  // namespace millrace::sandbox::bigquery
