#include "destinations/bigquery/trial.h"

#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

#include "destinations/bigquery/staging.h"
#include "destinations/bigquery/statements.h"
#include "destinations/sql/batches.h"
#include "model/arrow_status.h"
#include "model/naming.h"

namespace millrace::bigquery {

void try_all_that_a_sync_does(Session& session) {
  Dataset& dataset = session.dataset;
  dataset.create_if_missing();

  std::vector<Column> columns{{std::string(kAccountIdColumn), FieldType::string}};
  auto row = arrow::RecordBatch::Make(sql::writable_schema(columns), 1,
                                      {require(arrow::MakeArrayFromScalar(arrow::StringScalar("trial"), 1))});
  const ParquetFile file(std::nullopt, columns, "", [&] { return std::exchange(row, nullptr); });
  StagingTable table(session, columns);
  table.load(file);

  const Commit commit{.scope = {{"trial"}}};
  const std::string path = dataset.path_of(table.name());
  const std::string condition = sql::scope_condition(kGoogleSql, commit);
  session.jobs.run(session.jobs.query(sql::tally_query(kGoogleSql, path, commit, condition)));
  session.jobs.run(session.jobs.query(delete_statement(path, condition)));

  columns.push_back({"added", FieldType::string});
  dataset.patch(table.name(), unpartitioned_table(columns), dataset.get(table.name()).etag());
  dataset.drop(table.name());
}

}  // namespace millrace::bigquery
