#include "destinations/bigquery/staging.h"

#include <algorithm>

#include "base/format.h"
#include "base/hashing.h"
#include "destinations/bigquery/upload.h"
#include "model/naming.h"

namespace millrace::bigquery {

StagingTable::StagingTable(Session& session, const std::vector<Column>& columns)
    : session_(session), name_(formatted("{}_staging_{}", kOwnTablePrefix, random_uuid())) {
  std::ranges::replace(name_, '-', '_');
  const auto expiry = std::chrono::floor<std::chrono::milliseconds>(session.api.now() + Days(1));
  Json table = unpartitioned_table(columns);
  table["expirationTime"] = std::to_string(expiry.time_since_epoch().count());
  session.dataset.create(name_, std::move(table));
}

StagingTable::~StagingTable() {
  try {
    session_.dataset.drop(name_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it expires.
  }
}

std::int64_t StagingTable::load(const ParquetFile& file) {
  const Job job = session_.jobs.run(load_job(session_, file, name_, OldRows::kept));
  return count_at(job.resource, "/statistics/load/outputRows");
}

}  // namespace millrace::bigquery
