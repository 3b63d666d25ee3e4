#include "app/requests.h"
#include "engine/run_transfer.h"
#include "standard_platform.h"

// Usage: standard_sync WORKSPACE NOW TRANSFER
int main(int count, char** words) {
  using namespace millrace;
  const std::vector<std::string> arguments(words + 1, words + count);
  SystemClock clock(parse_instant(arguments.at(1)));
  app::Workspace workspace(arguments.at(0), testing::with_standard_platform(
                                                app::real_services(arguments.at(0), clock, [](const std::string&) {})));
  const auto requests = app::make_requests(workspace.definitions(), {arguments.at(2)}, {}, {}, {});
  return engine::run_transfer(workspace, requests.at(0), {}).status == RunStatus::success ? 0 : 1;
}
