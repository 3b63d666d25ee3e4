// Prints what each mode asks of BigQuery, as our double counts it: for the backfill, and for a sync on the next day.
#include <iostream>

#include "base/format.h"
#include "base/text.h"
#include "harness/bigquery_warehouse.h"
#include "harness/scene.h"

namespace millrace::testing {
namespace {

constexpr auto kTable =
    "ads: {dimensions: [date, account_id, account_currency, campaign_id, campaign_name, adset_id, adset_name, ad_id, "
    "ad_name], history: 365 days, "
    "metrics: [spend, impressions, clicks, reach, actions.purchase, action_values.purchase]}";

std::string megabytes(std::int64_t bytes) {
  return formatted("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

void measure(Scene& scene, sandbox::BigQuerySandbox& server, const std::string& title) {
  server.clear_logs();
  const Run run = scene.sync();
  if (run.status != RunStatus::success) throw std::runtime_error(said(run));
  std::vector<std::string> kinds;
  std::int64_t uploaded = 0;
  std::size_t partitions = 0;
  for (const auto& job : server.jobs()) {
    kinds.push_back(job.kind == "load" ? "load" : job.statement_type);
    uploaded += job.bytes_uploaded;
    if (job.table == "ads") partitions += job.partitions_touched.size();
  }
  std::cout << formatted("| {} | {} | {} | {} | {} | {} |\n", title, with_thousands(run.totals().rows_inserted),
                         join(kinds, ", "), megabytes(uploaded), partitions, megabytes(run.bytes_billed))
            << std::flush;
}

void measure_every_mode() {
  std::cout
      << "| Run | Rows | Jobs | Uploaded | Partitions touched | Billed |\n| --- | --- | --- | --- | --- | --- |\n";
  for (const std::string mode : keywords(Mode{})) {
    Scene scene(14, 200);
    scene.warehouse = std::make_unique<BigQueryWarehouse>(scene.clock);
    auto& server = static_cast<BigQueryWarehouse&>(*scene.warehouse).server;
    scene.define(kTable, formatted("refresh_window: 3, tables: {{ads: {{mode: {}}}}}", mode));
    measure(scene, server, formatted("`{}`, first", mode));
    scene.pass_days(1);
    measure(scene, server, formatted("`{}`, next day", mode));
  }
}

}  // namespace
}  // namespace millrace::testing

int main() {
  millrace::testing::measure_every_mode();
}
