#pragma once

#include <string>

#include "destinations/bigquery/parquet_file.h"
#include "destinations/bigquery/session.h"

namespace millrace::bigquery {

// A table of its own that holds a file's rows while this lives. If it cannot be dropped, it expires within a day.
class StagingTable {
 public:
  StagingTable(Session& session, const std::vector<Column>& columns);
  StagingTable(const StagingTable&) = delete;
  StagingTable& operator=(const StagingTable&) = delete;
  ~StagingTable();

  // Returns how many rows BigQuery took.
  std::int64_t load(const ParquetFile& file);
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  Session& session_;
  std::string name_;
};

}  // namespace millrace::bigquery
