#include "sources/kit/report_job.h"

#include <algorithm>

namespace millrace::kit {
namespace {

using namespace std::chrono_literals;

constexpr Duration kFirstPause = 250ms;
constexpr Duration kLongestPause = 30s;
constexpr Duration kWorthAnnouncing = 5s;
constexpr Duration kLongestStall = 15min;
constexpr Duration kLongestJob = 1h;

}  // namespace

bool await_job(const std::function<JobProgress()>& poll, const std::string& name, const SourceContext& context,
               const std::stop_token& stop) {
  // Only our own pauses count, so that a wait for quota is not held against the job.
  Duration waited{};
  Duration stalled{};
  double best_percent = 0;
  for (Duration pause = kFirstPause; waited < kLongestJob && stalled < kLongestStall;
       pause = std::min(pause * 2, kLongestPause)) {
    if (waited < kWorthAnnouncing && waited + pause >= kWorthAnnouncing) context.announce("waiting for " + name);
    context.clock.sleep_for(pause, stop);
    waited += pause;
    const JobProgress progress = poll();
    if (progress.ended) return true;
    stalled = progress.percent > best_percent ? Duration() : stalled + pause;
    best_percent = std::max(best_percent, progress.percent);
  }
  return false;
}

}  // namespace millrace::kit
