#pragma once

#include <cstdint>
#include <string>

#include "destinations/bigquery/parquet_file.h"
#include "destinations/bigquery/session.h"

namespace millrace::bigquery {

// What becomes of the rows that the table has. Its schema, descriptions and policies stay either way.
enum class OldRows : std::uint8_t { kept, replaced };

// A load job by resumable upload. Preparing it sends all but the file's last chunk, and the job starts only with that.
// The session and the file outlive the result.
PrepareJob load_job(Session& session, const ParquetFile& file, const std::string& table, OldRows old_rows);

}  // namespace millrace::bigquery
