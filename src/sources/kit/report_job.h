#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "model/platform.h"

namespace millrace::kit {

struct JobProgress {
  bool ended = false;  // Well or badly.
  double percent = 0;
};

// Polls a report that the platform builds in the background, ever less often. False if it hangs: if it shows no
// progress for 15 minutes, or has not ended in an hour. `name` says what it is, should the wait need announcing.
bool await_job(const std::function<JobProgress()>& poll, const std::string& name, const SourceContext& context,
               const std::stop_token& stop);

}  // namespace millrace::kit
