#include "sandbox/bigquery/bigquery_sandbox.h"

#include <list>
#include <mutex>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/api/catalogue_calls.h"
#include "sandbox/bigquery/api/gateway.h"
#include "sandbox/bigquery/api/job_replies.h"
#include "sandbox/bigquery/jobs/job_queue.h"
#include "sandbox/bigquery/sql/statements.h"
#include "sandbox/kit/faulty_replies.h"
#include "sandbox/kit/json_text.h"
#include "sandbox/kit/loopback_server.h"
#include "sandbox/kit/request_log.h"

namespace millrace::sandbox {

using namespace bigquery;

struct BigQuerySandbox::Parts {
  Parts(const BigQueryOptions& options, Clock& time) : clock(time), project(options), log(options.log_requests) {
    const std::scoped_lock lock(mutex);
    listen(options.port);
    url = servers.back().url();
  }

  void listen(int port) {
    servers.emplace_back(port, [this](HttpRequest request) { return serve(std::move(request)); });
    down = false;
  }

  template <typename Action>
  auto as(Caller caller, const Action& action) {
    const std::scoped_lock lock(mutex);
    project.enter(caller, clock.now());
    return action();
  }

  template <typename Action>
  auto as_owner(const Action& action) try {
    return as(Caller::owner, action);
  } catch (const Refusal& refusal) {
    throw Error(ErrorKind::definition, formatted("{}: {}", refusal.reason(), refusal.what()));
  }

  std::vector<JobRecord> job_records() {
    const std::scoped_lock lock(mutex);
    std::vector<JobRecord> records;
    for (const auto& id : project.state.job_log) records.push_back(project.state.jobs.at(id)->record);
    return records;
  }

  std::size_t add_to_log(Request& request) {
    const bool is_file = request.endpoint == Endpoint::upload_chunk || request.endpoint == Endpoint::multipart_upload;
    auto file = is_file ? std::exchange(request.body, {}) : "";
    const auto ticket = log.add(request);
    if (is_file) request.body = std::move(file);
    return ticket;
  }

  HttpReply serve(HttpRequest http) {
    if (http.path == "/_sandbox/jobs") return {.body = make_body(job_log(job_records()))};
    std::unique_lock lock(mutex);
    Request request = classify(std::move(http), project.state);
    const int epoch = outages;
    lock.unlock();
    request.time = clock.now();
    const auto ticket = add_to_log(request);
    auto reply = pass_through_gateway(request, faults, google, [&] {
      return as(Caller::client, [&] {
        return down || outages != epoch ? reply_for(DropConnection{}) : Call{project, faults, request}.answer(url);
      });
    });
    log.set_status(ticket, reply.status);
    return reply;
  }

  Clock& clock;
  GoogleSandbox google{clock};
  std::mutex mutex;
  Project project;
  Faults faults;
  RequestLog<Request> log;
  std::string url;
  bool down = false;
  int outages = 0;
  std::list<LoopbackServer> servers;  // All but the last have hung up, and may still be ending a request.
};

BigQuerySandbox::BigQuerySandbox(const BigQueryOptions& options, Clock& clock)
    : parts_(std::make_unique<Parts>(options, clock)) {}

BigQuerySandbox::~BigQuerySandbox() = default;

std::string BigQuerySandbox::url() const {
  return parts_->url;
}

std::string BigQuerySandbox::project() const {
  return parts_->project.options.project;
}

GoogleSandbox& BigQuerySandbox::google() {
  return parts_->google;
}

void BigQuerySandbox::create_dataset(const std::string& dataset, const std::string& location,
                                     const std::string& settings) {
  parts_->as_owner([&] {
    insert_dataset(parts_->project, formatted(R"({{"datasetReference":{{"datasetId":{}}},"location":{}}})",
                                              json_string(dataset), json_string(location)));
    patch_dataset(parts_->project, {project(), dataset}, settings, "");
  });
}

TextRows BigQuerySandbox::run_sql(const std::string& dataset, const std::string& sql) {
  Job job;
  parts_->as_owner([&] { run_script({parts_->project, dataset}, sql, job); });
  return text_rows(job.result);
}

std::vector<std::string> BigQuerySandbox::tables(const std::string& dataset) const {
  std::vector<std::string> names;
  parts_->as_owner([&] {
    if (!parts_->project.state.datasets.contains(dataset)) return;
    for (const auto& [name, table] : parts_->project.state.datasets.at(dataset).tables) names.push_back(name);
  });
  return names;
}

std::string BigQuerySandbox::dataset_json(const std::string& dataset) const {
  return parts_->as_owner([&] { return get_dataset(parts_->project, {project(), dataset}); });
}

std::string BigQuerySandbox::table_json(const std::string& dataset, const std::string& table) const {
  return parts_->as_owner([&] { return get_table(parts_->project, {project(), dataset, table}); });
}

void BigQuerySandbox::patch_table(const std::string& dataset, const std::string& table, const std::string& json) {
  parts_->as_owner([&] { bigquery::patch_table(parts_->project, {project(), dataset, table}, json, ""); });
}

Snapshot BigQuerySandbox::snapshot() const {
  const std::scoped_lock lock(parts_->mutex);
  return std::make_shared<const State>(parts_->project.state);
}

void BigQuerySandbox::restore(const Snapshot& snapshot) {
  const std::scoped_lock lock(parts_->mutex);
  parts_->project.state = *snapshot;
}

FaultId BigQuerySandbox::add_fault(Fault fault, Match match) {
  return parts_->faults.add(std::move(fault), std::move(match));
}

void BigQuerySandbox::clear_fault(FaultId id) {
  parts_->faults.clear(id);
}

void BigQuerySandbox::clear_faults() {
  parts_->faults.clear_all();
}

int BigQuerySandbox::times_applied(FaultId id) const {
  return parts_->faults.times_applied(id);
}

void BigQuerySandbox::release_jobs() {
  parts_->as(Caller::client, [&] { release_held_jobs(parts_->project); });
}

void BigQuerySandbox::revoke(const std::string& permission, bool revoked) {
  const std::scoped_lock lock(parts_->mutex);
  parts_->project.revoked.erase(permission);
  if (revoked) parts_->project.revoked.insert(permission);
}

void BigQuerySandbox::go_down() {
  const std::scoped_lock lock(parts_->mutex);
  parts_->down = true;
  ++parts_->outages;
  parts_->servers.back().hang_up();
}

void BigQuerySandbox::come_up() {
  const std::scoped_lock lock(parts_->mutex);
  if (parts_->down) parts_->listen(parts_->servers.back().port());
}

std::vector<JobRecord> BigQuerySandbox::jobs() const {
  return parts_->job_records();
}

std::vector<Request> BigQuerySandbox::requests() const {
  return parts_->log.entries();
}

void BigQuerySandbox::clear_logs() {
  parts_->log.clear();
  const std::scoped_lock lock(parts_->mutex);
  parts_->project.state.job_log.clear();
}

void BigQuerySandbox::on_request(std::function<void(const Request&)> callback) {
  parts_->log.set_callback(std::move(callback));
}

}  // namespace millrace::sandbox
