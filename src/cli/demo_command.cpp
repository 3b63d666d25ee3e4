#include <iostream>

#include "app/new_workspace.h"
#include "base/format.h"
#include "base/hashing.h"
#include "cli/commands.h"
#include "cli/serving.h"
#include "cli/terminal.h"
#include "sandbox/meta/meta_sandbox.h"

namespace millrace::cli {
namespace {

constexpr std::string_view kSpendByCampaign = R"sql(
SELECT campaign_name AS campaign, account_currency AS currency, sum(spend) AS spend, sum(clicks) AS clicks,
       sum(actions_purchase) AS purchases, round(sum(action_values_purchase) / sum(spend), 2) AS roas
FROM campaign_daily GROUP BY campaign_id, campaign, currency ORDER BY currency DESC, spend DESC)sql";

void show_result(Session& session) {
  std::cout << "\nSpend by campaign, from the warehouse:\n";
  query(session, std::string(kSpendByCampaign), "", Format::table);
  std::cout << formatted("\nLook around:\n  {0} -C {1} status\n  {0} -C {1} query \"SELECT * FROM ad_daily LIMIT 5\"\n",
                         program_invocation_name, printable(session.folder().string()));
}

}  // namespace

Exit demo(Session& session, const std::optional<api::Address>& address) {
  stop_on_interrupt();
  session.default_folder_to(std::filesystem::temp_directory_path() / ("millrace-demo-" + random_uuid().substr(0, 8)));
  const sandbox::MetaSandbox meta({.log_requests = false}, session.clock());
  app::write_demo(session.folder(), meta.url(), meta.token());
  std::cerr << formatted("Syncing sample data from a Meta Ads sandbox at {}\n", meta.url());

  const Exit synced = sync(session, {}, {});
  if (synced != Exit::success) return synced;
  if (!session.wants_json()) show_result(session);
  return address ? serve(session, *address) : Exit::success;
}

}  // namespace millrace::cli
