#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/dates.h"
#include "sandbox/bigquery/project/refusal.h"
#include "sandbox/bigquery/project/table.h"
#include "sandbox/bigquery/records.h"

namespace millrace::sandbox::bigquery {

class Project;

struct Dataset {
  std::string name;
  std::string location;
  std::optional<Millis> table_life;
  std::optional<Millis> partition_life;
  TextMap extras;  // Keys that are only kept, with their JSON.
  Millis created = 0;
  Millis modified = 0;
  std::map<std::string, Table> tables;
};

struct ResultSet {
  Schema schema;
  // Each is a JSON array of values: text or null, and arrays for ARRAY and STRUCT. A TIMESTAMP is in microseconds.
  std::vector<std::string> rows;
};

struct Job {
  JobRecord record;
  std::string location;
  std::string configuration;  // JSON, as it was sent.
  Millis created = 0;
  Millis ended = 0;
  int polls_left = 0;
  std::function<void(Project&)> admit;       // Spends the quota that a failed job uses too.
  std::function<void(Project&, Job&)> work;  // Empty once it is done.
  std::optional<Refusal> failure;
  ResultSet result;
};

struct Upload {
  Request start;  // Its body is the job.
  std::optional<std::int64_t> size;
  std::vector<Body> chunks;
  std::int64_t stored = 0;
  Instant last_used;
  std::string job_id;  // Once it is finished.
  int dead_status = 0;
};

// Everything that a snapshot holds. What is large is shared and never changed.
struct State {
  std::shared_ptr<Database> database = std::make_shared<Database>();
  std::map<std::string, Dataset> datasets;
  std::map<std::string, std::shared_ptr<const Job>> jobs;
  std::vector<std::string> job_log;  // Ids.
  std::vector<std::string> held_jobs;
  std::map<std::string, Upload> uploads;
  std::map<std::string, std::multimap<Instant, std::size_t>> spent;  // By quota and table.
  Millis last_stamp = 0;
};

}  // namespace millrace::sandbox::bigquery
