#pragma once

#include "app/checks.h"
#include "app/scheduler.h"
#include "app/status.h"
#include "engine/planner.h"
#include "model/json.h"

// What `--json` prints. Scripts depend on these keys.
namespace millrace::app {

Json view(const Account& account);
Json view(const Field& field);
Json view(const Preset& preset);
Json view(const Check& check);
Json view(const RunSummary& run);
Json view(const RunPage& page);
Json view(const RunProgress& progress);
Json view(const TransferSummary& summary);
Json view(const TransferStatus& status);
Json view(Instant instant);
Json view(const TransferDefinition& transfer, const engine::RunPlan& plan);

template <typename Entry>
Json view(const std::vector<Entry>& entries) {
  Json list = Json::array();
  for (const Entry& entry : entries) list.push_back(view(entry));
  return list;
}

}  // namespace millrace::app
