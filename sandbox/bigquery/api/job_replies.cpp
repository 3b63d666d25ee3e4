#include "sandbox/bigquery/api/job_replies.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/base64.h"
#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/api/resources.h"

namespace millrace::sandbox::bigquery {
namespace {

bool is_dml(const JobRecord& record) {
  return std::ranges::contains(std::array{"INSERT", "UPDATE", "DELETE", "MERGE"}, record.statement_type);
}

std::string affected_rows(const JobRecord& record) {
  return std::to_string(record.rows_inserted + record.rows_deleted + record.rows_updated);
}

Json reference_of(const Project& project, const Job& job) {
  Json reference{{"projectId", project.options.project}, {"location", job.location}};
  if (!job.record.id.empty()) reference["jobId"] = job.record.id;
  return reference;
}

Json query_statistics(const Job& job) {
  const JobRecord& record = job.record;
  Json statistics{{"statementType", record.statement_type},
                  {"totalBytesProcessed", std::to_string(record.bytes_processed)},
                  {"totalBytesBilled", std::to_string(record.bytes_billed)}};
  if (!job.result.schema.empty()) statistics["schema"] = to_json(job.result.schema);
  if (!is_dml(record)) return statistics;
  statistics["numDmlAffectedRows"] = affected_rows(record);
  Json& counts = statistics["dmlStats"] = Json::object();
  for (const auto& [key, count] : {std::pair{"insertedRowCount", record.rows_inserted},
                                   {"deletedRowCount", record.rows_deleted},
                                   {"updatedRowCount", record.rows_updated}}) {
    if (count > 0) counts[key] = std::to_string(count);
  }
  return statistics;
}

std::string resource_in_state(const Project& project, const Job& job, const std::string& state) {
  const JobRecord& record = job.record;
  Json resource{{"kind", "bigquery#job"},
                {"jobReference", reference_of(project, job)},
                {"configuration", Json::parse(job.configuration)}};
  resource["status"]["state"] = state;
  Json& statistics = resource["statistics"];
  statistics["creationTime"] = std::to_string(job.created);
  if (state != "DONE") return resource.dump();
  statistics["startTime"] = std::to_string(job.created);
  statistics["endTime"] = std::to_string(job.ended);
  if (job.failure) {
    const Json error{{"reason", record.error_reason}, {"message", printable(record.error_message)}};
    resource["status"]["errorResult"] = error;
    resource["status"]["errors"].push_back(error);
  } else if (record.kind == "load") {
    statistics["load"] = {{"inputFileBytes", std::to_string(record.bytes_uploaded)},
                          {"outputRows", std::to_string(record.rows_inserted)}};
  } else {
    statistics["totalBytesProcessed"] = std::to_string(record.bytes_processed);
    statistics["query"] = query_statistics(job);
  }
  return resource.dump();
}

Field element_of(Field field) {
  field.mode.clear();
  return field;
}

Json wire_row(const Json& values, const Schema& schema, bool integer_timestamps);

Json wire_value(const Json& value, const Field& field, bool integer_timestamps) {
  Json wrapped;
  Json& content = wrapped["v"];
  if (field.repeated()) {
    content = Json::array();
    for (const Json& element : value) content.push_back(wire_value(element, element_of(field), integer_timestamps));
  } else if (value.is_array()) {
    content = wire_row(value, field.fields, integer_timestamps);
  } else if (field.type == "TIMESTAMP" && !value.is_null() && !integer_timestamps) {
    content = formatted("{:.15E}", parse_number<double>(value.get<std::string>()).value() / 1e6);
  } else {
    content = value;
  }
  return wrapped;
}

Json wire_row(const Json& values, const Schema& schema, bool integer_timestamps) {
  Json row;
  for (std::size_t index = 0; index < schema.size(); ++index) {
    row["f"].push_back(wire_value(values[index], schema[index], integer_timestamps));
  }
  return row;
}

std::optional<std::string> text_of(const Json& value, const Field& field) {
  if (value.is_null()) return std::nullopt;
  if (value.is_string()) {
    auto text = value.get<std::string>();
    return field.type == "TIMESTAMP" ? to_text(Instant(Duration(parse_number<std::int64_t>(text).value()))) : text;
  }
  std::vector<std::string> parts;
  for (const Json& part : value) {
    parts.push_back(text_of(part, field.repeated() ? element_of(field) : field.fields[parts.size()]).value_or("NULL"));
  }
  return field.repeated() ? '[' + join(parts, ", ") + ']' : '{' + join(parts, ", ") + '}';
}

std::size_t count_in(const std::string& text, const char* name) {
  const auto count = parse_number<std::size_t>(text);
  if (!count) throw invalid(formatted("Invalid value for {}", name));
  return *count;
}

void add_page(Json& page, const ResultSet& result, const TextMap& params, std::size_t most) {
  std::size_t next = params.contains("startIndex") ? count_in(params.at("startIndex"), "startIndex") : 0;
  if (const auto token = entry_of(params, "pageToken"); !token.empty())
    next = count_in(from_base64(token).value_or(""), "pageToken");
  if (params.contains("maxResults")) most = std::min(most, count_in(params.at("maxResults"), "maxResults"));
  const bool integer_timestamps = to_lower(entry_of(params, "formatOptions.useInt64Timestamp")) == "true";
  page["schema"] = to_json(result.schema);
  page["totalRows"] = std::to_string(result.rows.size());
  for (; most > 0 && next < result.rows.size(); --most, ++next) {
    page["rows"].push_back(wire_row(Json::parse(result.rows[next]), result.schema, integer_timestamps));
  }
  if (next < result.rows.size()) page["pageToken"] = to_base64(std::to_string(next));
}

// These have names of their own here, since repeating the request would not help.
Refusal as_http_error(const Refusal& failure) {
  const TextMap names{{"backendError", "jobBackendError"},
                      {"internalError", "jobInternalError"},
                      {"rateLimitExceeded", "jobRateLimitExceeded"}};
  return names.contains(failure.reason()) ? Refusal(400, names.at(failure.reason()), failure.what()) : failure;
}

}  // namespace

std::string job_resource(const Project& project, const Job& job) {
  return resource_in_state(project, job, job.record.state);
}

std::string new_job_resource(const Project& project, const Job& job) {
  const bool hides_end = project.options.needs_polling && !job.work && job.record.error_reason != "invalidQuery";
  return resource_in_state(project, job, hides_end ? "RUNNING" : job.record.state);
}

std::string query_results(const Project& project, const Job& job, const TextMap& params) {
  if (job.record.kind != "query") throw invalid(formatted("Job {} is not a query job", job.record.id));
  if (job.failure) throw as_http_error(*job.failure);
  Json page{{"kind", "bigquery#getQueryResultsResponse"},
            {"jobReference", reference_of(project, job)},
            {"jobComplete", !job.work}};
  if (job.work) return page.dump();
  page["totalBytesProcessed"] = std::to_string(job.record.bytes_processed);
  if (is_dml(job.record)) page["numDmlAffectedRows"] = affected_rows(job.record);
  if (!job.result.schema.empty()) add_page(page, job.result, params, project.options.rows_per_page);
  return page.dump();
}

TextRows text_rows(const ResultSet& result) {
  TextRows rows;
  for (const auto& encoded : result.rows) {
    auto& row = rows.emplace_back();
    for (const Json& value : Json::parse(encoded)) row.push_back(text_of(value, result.schema[row.size()]));
  }
  return rows;
}

std::string job_log(const std::vector<JobRecord>& records) {
  Json log = Json::array();
  for (const JobRecord& record : records) {
    log.push_back({{"id", record.id},
                   {"kind", record.kind},
                   {"state", record.state},
                   {"sql", record.sql},
                   {"statement_type", record.statement_type},
                   {"disposition", record.disposition},
                   {"table", record.table},
                   {"bytes_uploaded", record.bytes_uploaded},
                   {"rows_inserted", record.rows_inserted},
                   {"rows_deleted", record.rows_deleted},
                   {"rows_updated", record.rows_updated},
                   {"partitions_touched", record.partitions_touched},
                   {"partitions_scanned", record.partitions_scanned},
                   {"bytes_processed", record.bytes_processed},
                   {"bytes_billed", record.bytes_billed},
                   {"error_reason", record.error_reason},
                   {"error_message", printable(record.error_message)}});
  }
  return log.dump();
}

}  // namespace millrace::sandbox::bigquery
