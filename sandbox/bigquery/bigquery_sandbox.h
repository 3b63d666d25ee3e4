#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/clock.h"
#include "sandbox/bigquery/faults.h"
#include "sandbox/bigquery/options.h"
#include "sandbox/bigquery/records.h"
#include "sandbox/google/google_sandbox.h"

namespace millrace::sandbox {
namespace bigquery {
struct State;
using Snapshot = std::shared_ptr<const State>;
}  // namespace bigquery

// A strict local double of BigQuery's REST API for one project, which starts with no dataset. It is served over HTTP on
// 127.0.0.1 from construction to destruction, and really runs loads and SQL. Expiry and quotas follow the clock, which
// must outlive it and is never slept on. Every method is thread-safe, and may be called from `on_request`. What
// BigQuery would refuse is thrown as Error(definition).
class BigQuerySandbox {
 public:
  BigQuerySandbox(const BigQueryOptions& options, Clock& clock);
  BigQuerySandbox(const BigQuerySandbox&) = delete;
  BigQuerySandbox& operator=(const BigQuerySandbox&) = delete;
  ~BigQuerySandbox();

  // "http://127.0.0.1:PORT". Paths start with /bigquery/v2/ or /upload/bigquery/v2/.
  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::string project() const;
  // Where its tokens come from.
  [[nodiscard]] GoogleSandbox& google();

  // ---- As the project's owner: with no HTTP, faults, permissions, quotas or entry in a log

  // `settings` holds further keys of the resource, such as {"defaultTableExpirationMs": "3600000"}.
  void create_dataset(const std::string& dataset, const std::string& location = "US",
                      const std::string& settings = "{}");
  // Runs GoogleSQL with `dataset` as the default. Returns the rows of the last statement.
  bigquery::TextRows run_sql(const std::string& dataset, const std::string& sql);
  // Names of tables and views, sorted. Empty if there is no such dataset.
  [[nodiscard]] std::vector<std::string> tables(const std::string& dataset) const;
  // As datasets.get and tables.get give them.
  [[nodiscard]] std::string dataset_json(const std::string& dataset) const;
  [[nodiscard]] std::string table_json(const std::string& dataset, const std::string& table) const;
  // As tables.patch, with this body.
  void patch_table(const std::string& dataset, const std::string& table, const std::string& json);

  // Datasets, tables, rows, jobs, uploads and spent quota; not faults, tokens or the request log. Neither copies any
  // rows. A snapshot can be restored many times, and into another sandbox.
  [[nodiscard]] bigquery::Snapshot snapshot() const;
  void restore(const bigquery::Snapshot& snapshot);

  // ---- Faults. Of those that replace the request, the first added wins.

  FaultId add_fault(bigquery::Fault fault, bigquery::Match match = {});
  void clear_fault(FaultId id);
  void clear_faults();
  [[nodiscard]] int times_applied(FaultId id) const;
  // Finishes every held job, oldest first.
  void release_jobs();
  // Such as "bigquery.tables.updateData", everywhere; `false` grants it again.
  void revoke(const std::string& permission, bool revoked = true);
  // Closes the port and every connection. From `on_request`, that request has no effect. Uploads can go on afterwards.
  void go_down();
  void come_up();

  // ---- What clients did

  // In order of creation. Dry runs are no jobs.
  [[nodiscard]] std::vector<bigquery::JobRecord> jobs() const;
  // In order of arrival.
  [[nodiscard]] std::vector<bigquery::Request> requests() const;
  // Empties both logs. Job ids stay taken.
  void clear_logs();
  // Runs on the serving thread, with no lock held, after a request is logged and before it has any effect. It replaces
  // the callback before it; an empty one removes it.
  void on_request(std::function<void(const bigquery::Request&)> callback);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace millrace::sandbox
