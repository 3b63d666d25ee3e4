#include "workload.h"

#include "base/format.h"
#include "base/hashing.h"
#include "model/schedule_store.h"

namespace millrace::bench {
namespace {

Run past_run(const TransferDefinition& transfer, Instant start, bool failed) {
  Run run{.id = random_uuid(),
          .transfer = transfer.name,
          .type = RunType::scheduled,
          .status = failed ? RunStatus::failed : RunStatus::success,
          .started_at = start,
          .finished_at = start + std::chrono::seconds(40)};
  if (failed) run.diagnostics.push_back({.message = "the platform did not answer", .fix = "try again later"});
  for (const TransferTable& table : transfer.tables) {
    TableResult& result = run.tables.emplace_back(table.key, table.mode);
    for (int account = 1; account <= kAccounts; ++account) {
      result.accounts.push_back({std::to_string(1000 + account), {600, 400, 600, 2}});
    }
  }
  return run;
}

}  // namespace

void fill_workspace(testing::Scene& scene) {
  std::vector<std::pair<std::string, std::string>> transfers;
  for (int number = 0; number < kTransfers; ++number) {
    transfers.emplace_back(formatted("t{}", number), formatted("table_prefix: t{}_", number));
  }
  scene.define_transfers(
      "ads: {dimensions: [date, campaign_id, campaign_name, adset_id, ad_id, ad_name], "
      "metrics: [spend, impressions, clicks, reach, actions.purchase], history: 365 days}, "
      "campaign_daily: {preset: campaign_daily, history: 365 days}, campaigns: {preset: campaigns}",
      transfers);

  constexpr int kDaysBetweenFailures = 50;
  const auto workspace = scene.open();
  for (int age = kRunsEach - 1; age >= 0; --age) {
    const Instant start = scene.clock.now() - Days(age) - std::chrono::hours(1);
    workspace->state().schedules().atomically([&] {
      for (const auto& transfer : workspace->definitions().transfers) {
        workspace->state().save_run(past_run(transfer, start, age % kDaysBetweenFailures == 1));
      }
    });
  }
}

}  // namespace millrace::bench
