#pragma once

#include <string>

#include "sandbox/bigquery/faults.h"
#include "sandbox/bigquery/project/project.h"
#include "sandbox/kit/fault_board.h"

namespace millrace::sandbox::bigquery {

using Faults = FaultBoard<Fault, Request>;

// An authenticated request, with the project to itself.
struct Call {
  Project& project;
  Faults& faults;
  const Request& request;

  // `origin` is the sandbox's own URL. Throws Refusal.
  [[nodiscard]] HttpReply answer(const std::string& origin) const;
  [[nodiscard]] const Job& create_job(const std::string& body, const Body& upload) const;
};

// Says what a request is about, with the help of the jobs and uploads that it may refer to.
Request classify(HttpRequest http, const State& state);

}  // namespace millrace::sandbox::bigquery
