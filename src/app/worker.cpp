#include "app/worker.h"

#include "app/requests.h"
#include "plan/fingerprint.h"

namespace millrace::app {
namespace {

// The definitions may have changed while the job waited.
std::vector<const TransferTable*> tables_to_run(const Definitions& definitions, const Job& job) {
  const auto request = make_requests(definitions, {job.transfer}, job.tables, job.intent, {}).at(0);
  require_ready(definitions, request.transfer);
  if (job.intent.kind == Intent::Kind::remove && job.consent != plan::fingerprint(definitions, request.transfer)) {
    throw Error(ErrorKind::definition, "the transfer was edited after this resync was asked for, so nothing is removed",
                "ask for it again if you still want it");
  }
  return request.tables;
}

}  // namespace

Worker::Worker(std::shared_ptr<Workspace> workspace, Job job, Listener listener)
    : workspace_(std::move(workspace)),
      job_(std::move(job)),
      listener_(std::move(listener)),
      since_(workspace_->clock().now()),
      thread_([this] {
        try {
          result_ = perform();
        } catch (const std::exception& exception) {
          result_ = std::unexpected(as_error(exception));
        }
        has_ended_ = true;
        listener_.ended();
      }) {}

RunOutcome Worker::perform() {
  const Definitions& definitions = workspace_->definitions();
  engine::RunRequest request{
      .transfer = *find_named(definitions.transfers, job_.transfer), .intent = job_.intent, .stop = stop_.get_token()};
  std::exception_ptr refusal;
  try {
    request.tables = tables_to_run(definitions, job_);
  } catch (const Error&) {
    refusal = std::current_exception();
  }
  const auto begin = [&] {
    listener_.began(job_);
    if (refusal) std::rethrow_exception(refusal);
  };
  const auto keep_progress = [this](const std::vector<engine::TableProgress>& tables) {
    const std::scoped_lock lock(mutex_);
    progress_ = tables;
    listener_.progressed();
  };
  return perform_run(*workspace_, request, {.begin = begin, .progress = keep_progress},
                     {job_.run_id, job_.type, job_.scheduled_for, [this] { return reason_for_interruption(); }});
}

std::optional<Diagnostic> Worker::reason_for_interruption() const {
  if (interruption_ == Interruption::none) return std::nullopt;
  return Diagnostic{Severity::note, interruption_ == Interruption::gives_way
                                        ? "it made way for routine runs; a later run carries on from here"
                                        : "the server stopped; a run at its next start carries on from here"};
}

std::vector<engine::TableProgress> Worker::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Worker::interrupt(Interruption why) {
  interruption_ = why;
  stop_.request_stop();
}

const Worker::Result& Worker::result() {
  if (thread_.joinable()) thread_.join();
  return result_;
}

}  // namespace millrace::app
