#include "app/retention.h"

#include "model/run_history.h"

namespace millrace::app {
namespace {

// Well beyond the day for which a run may build on an earlier one's work.
constexpr auto kDetailOfCoverage = Days(7);

}  // namespace

void prune_runs(engine::Environment& environment, const std::string& transfer) {
  const Definitions& definitions = environment.definitions();
  const auto& limits = definitions.server.keep_runs;
  environment.state().history().prune(transfer, environment.clock().now() - Days(limits.days), limits.count,
                                      find_named(definitions.transfers, transfer) != nullptr);
}

void tidy_state(engine::Environment& environment, const std::stop_token& stop) {
  for (const std::string& transfer : environment.state().history().transfers()) {
    throw_if_stopped(stop);
    prune_runs(environment, transfer);
  }
  environment.state().history().compact(environment.clock().now() - kDetailOfCoverage);
}

}  // namespace millrace::app
