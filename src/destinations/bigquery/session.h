#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "destinations/bigquery/jobs.h"

namespace millrace::bigquery {

// One thread's use of a dataset.
struct Session {
  Session(Api connection, std::string location, std::filesystem::path scratch)
      : api(std::move(connection)),
        dataset(api, std::move(location)),
        jobs(api, dataset),
        scratch_folder(std::move(scratch)) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  Api api;
  Dataset dataset;
  Jobs jobs;
  std::filesystem::path scratch_folder;
};

}  // namespace millrace::bigquery
