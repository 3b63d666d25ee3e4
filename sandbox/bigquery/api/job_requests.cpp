#include "sandbox/bigquery/api/job_requests.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/hashing.h"
#include "base/text.h"
#include "sandbox/bigquery/api/resources.h"
#include "sandbox/bigquery/jobs/job_queue.h"
#include "sandbox/bigquery/jobs/load.h"
#include "sandbox/bigquery/sql/statements.h"

namespace millrace::sandbox::bigquery {
namespace {

std::string choice_in(const Json& object, const char* key, const std::vector<std::string>& default_and_others) {
  auto choice = object.value(key, default_and_others.front());
  if (!std::ranges::contains(default_and_others, choice)) {
    throw invalid(formatted("Invalid value for {}: {} is not a valid value", key, choice));
  }
  return choice;
}

void read_load(Project& project, const Json& settings, const Body& upload, Job& job) {
  check_keys(settings,
             "sourceFormat destinationTable createDisposition writeDisposition schemaUpdateOptions schema "
             "timePartitioning clustering parquetOptions decimalTargetTypes");
  if (!upload) throw not_modelled("loads from anything but an upload");
  if (settings.value("sourceFormat", "CSV") != "PARQUET") throw not_modelled("formats other than Parquet");
  const auto updates = settings.value("schemaUpdateOptions", std::vector<std::string>());
  Load load{
      .table = {.name = read_table_name(settings.at("destinationTable"))},
      .disposition = choice_in(settings, "writeDisposition",
                               {"WRITE_APPEND", "WRITE_EMPTY", "WRITE_TRUNCATE", "WRITE_TRUNCATE_DATA"}),
      .may_create = choice_in(settings, "createDisposition", {"CREATE_IF_NEEDED", "CREATE_NEVER"}) != "CREATE_NEVER",
      .may_add_fields = std::ranges::contains(updates, "ALLOW_FIELD_ADDITION"),
      .may_relax_fields = std::ranges::contains(updates, "ALLOW_FIELD_RELAXATION"),
      .parquet = upload};
  read_layout(settings, load.table);
  const TableName& name = load.table.name;
  if (name.table.contains('$')) throw not_modelled("partition decorators");
  project.require("tables.updateData", name);
  if (job.location.empty()) job.location = project.dataset(name).location;
  (void)Session{.project = project, .location = job.location}.resolve({name.project, name.dataset, name.table});

  job.record.kind = "load";
  job.record.table = name.table;
  job.record.disposition = load.disposition;
  job.record.bytes_uploaded = std::ssize(*upload);
  job.admit = [table = load.table](Project& host) { host.spend(Quota::loads, table); };
  job.work = [load](Project& host, Job& self) { run_load(host, load, self.record); };
}

// BigQuery takes it from the datasets that the query names.
std::string infer_location(const Project& project, const std::string& default_dataset, const std::string& sql) {
  for (const auto& [name, dataset] : project.state.datasets) {
    if (name == default_dataset || sql.contains(name + '.') || sql.contains(name + "`.")) return dataset.location;
  }
  return "US";
}

void read_query(const Project& project, const Json& settings, bool dry_run, Job& job) {
  check_keys(settings, "query useLegacySql defaultDataset priority useQueryCache");
  if (settings.value("useLegacySql", true)) throw not_modelled("legacy SQL, which is the default");
  job.record.kind = "query";
  job.record.sql = settings.at("query").get<std::string>();
  const auto dataset = settings.value("defaultDataset", Json::object()).value("datasetId", "");
  if (job.location.empty()) job.location = infer_location(project, dataset, job.record.sql);
  job.work = [dataset, dry_run](Project& host, Job& self) {
    run_script({host, dataset, self.location, dry_run}, self.record.sql, self);
  };
}

}  // namespace

Job read_job(Project& project, const std::string& body, const Body& upload) {
  project.require("jobs.create", {project.options.project});
  const Json resource = Json::parse(body);
  check_keys(resource, "jobReference configuration");
  const Json reference = resource.value("jobReference", Json::object());
  check_keys(reference, "projectId jobId location");
  Json configuration = resource.at("configuration");
  check_keys(configuration, "load query dryRun labels jobTimeoutMs");
  if (configuration.contains("load") == configuration.contains("query")) {
    throw invalid("A job must contain exactly one job-specific configuration object.");
  }
  const bool dry_run = configuration.value("dryRun", false);
  Job job{.record = {.id = reference.value("jobId", "job_" + random_uuid())},
          .location = reference.value("location", "")};
  if (configuration.contains("load")) {
    if (dry_run) throw not_modelled("a dry run of a load");
    read_load(project, configuration["load"], upload, job);
  } else {
    read_query(project, configuration["query"], dry_run, job);
  }
  if (!dry_run) check_new_job(project, job);
  configuration["jobType"] = job.record.kind == "load" ? "LOAD" : "QUERY";
  job.configuration = configuration.dump();
  return job;
}

void label_from_body(Request& request, const std::string& body) {
  const Json resource = Json::parse(body, nullptr, false);
  const auto copy = [&](const char* path, std::string& label) {
    const Json::json_pointer pointer(path);
    if (resource.contains(pointer) && resource[pointer].is_string()) label = resource[pointer].get<std::string>();
  };
  copy("/jobReference/jobId", request.job_id);
  copy("/configuration/query/query", request.sql);
  copy("/configuration/load/destinationTable/datasetId", request.dataset);
  copy("/configuration/load/destinationTable/tableId", request.table);
  copy("/datasetReference/datasetId", request.dataset);
  copy("/tableReference/tableId", request.table);
  const Json::json_pointer dry_run("/configuration/dryRun");
  request.dry_run = resource.contains(dry_run) && resource[dry_run] == true;
}

}  // namespace millrace::sandbox::bigquery
