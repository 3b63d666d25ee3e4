#include "engine/run_transfer.h"

#include <algorithm>
#include <future>
#include <ranges>
#include <set>

#include "base/format.h"
#include "base/hashing.h"
#include "engine/fetcher.h"
#include "engine/loader.h"
#include "model/run_history.h"
#include "plan/fingerprint.h"

namespace millrace::engine {
namespace {

class Runner {
 public:
  Runner(Environment& environment, const RunRequest& request, const RunLabel& label, const Lease& lease)
      : environment_(environment),
        state_(environment.state()),
        request_(request),
        label_(label),
        lease_(lease),
        spool_(environment.spool_folder(), lease.transfer(), state_),
        run_{.id = label.id.empty() ? random_uuid() : label.id,
             .transfer = lease.transfer(),
             .type = label.queued ? *label.queued : type_of_run(environment, request.transfer, request.intent),
             .started_at = environment.clock().now(),
             .scheduled_for = label.scheduled_for} {}

  Run run(const RunHooks& hooks) && {
    enter_in_history();
    bool cancelled = false;
    try {
      hooks.begin();
      RunPlan plan = make_plan(environment_, request_, run_.started_at, &lease_);
      cancelled = !hooks.approve(plan);
      if (!cancelled) carry_out(plan, hooks);
    } catch (const std::exception& exception) {
      const Error error = as_error(exception);
      if (error.kind() != ErrorKind::cancelled) run_.diagnostics.push_back(to_diagnostic(error));
    }
    cancelled = cancelled || request_.stop.stop_requested();
    run_.status = cancelled ? RunStatus::cancelled : outcome_of(run_);
    run_.finished_at = environment_.clock().now();
    if (request_.intent.kind == Intent::Kind::remove && !cancelled && run_.status != RunStatus::success) {
      run_.diagnostics.push_back({Severity::warning, "where the resync failed, the old rows are kept",
                                  "repeat the resync; an ordinary sync will not finish it"});
    }
    if (const auto reason = cancelled ? label_.interruption() : std::nullopt) {
      run_.interrupted = true;
      run_.diagnostics.push_back(*reason);
      ends_.clear();  // Its tables stay as a run that dies leaves them.
    }
    state_.finish_run(lease_, run_, ends_);
    return std::move(run_);
  }

 private:
  void enter_in_history() {
    if (!label_.queued) {
      state_.save_run(run_);
    } else if (!state_.history().leave_queue(run_)) {
      throw Error(ErrorKind::cancelled, "the run was cancelled before it began");
    }
  }

  void carry_out(RunPlan& plan, const RunHooks& hooks) {
    prepare_spool(plan);
    for (plan::TablePlan& table : plan.tables) {
      if (!has_errors(table.diagnostics)) begin(table);
    }
    tidy_after_deleted_transfers(plan.now);
    Journal journal(run_, plan, hooks.progress);
    const RunContext context{environment_, request_, plan, lease_, spool_, journal, run_.id};
    Loader loader(context);

    std::stop_source stop_loading;
    const std::stop_callback on_cancel(request_.stop, [&] { stop_loading.request_stop(); });
    auto loading = std::async(std::launch::async, [&] { loader.run(stop_loading.get_token()); });
    try {
      fetch_all(context, loader);
    } catch (...) {
      stop_loading.request_stop();
      throw;
    }
    loading.wait();
    run_ = journal.snapshot();
    ends_ = loader.ends();
    loading.get();
  }

  void begin(plan::TablePlan& table) {
    try {
      state_.take_claims(lease_, table.target, table.claims);
    } catch (const Error& error) {
      table = {.table = table.table, .target = table.target, .diagnostics = {to_diagnostic(error)}};
      return;
    }
    state_.begin_attempt(lease_,
                         {table.target, run_.id, table.intent, plan::fingerprint(*table.table), table.account_ids()});
  }

  // A part that this run passes over would be older than what it loads, so no later run may use it.
  void prepare_spool(const RunPlan& plan) {
    std::set<std::pair<Target, std::string>> planned;
    std::set<std::string> reused;
    for (const auto& table : plan.tables) {
      for (const auto& account : table.accounts) {
        planned.emplace(table.target, account.run_account.account.id);
        reused.insert_range(account.reused | std::views::transform(&Part::id));
      }
    }
    auto passed_over = spool_.sealed_parts();
    std::erase_if(passed_over, [&](const Part& part) {
      return reused.contains(part.id) || !planned.contains({part.target, part.account});
    });
    spool_.discard(passed_over);
    spool_.tidy(plan.now);
    spool_.create();
  }

  void tidy_after_deleted_transfers(Instant now) {
    for (const auto& transfer : state_.part_ids() | std::views::keys) {
      const Spool spool(environment_.spool_folder(), transfer, state_);
      if (find_named(environment_.definitions().transfers, transfer) != nullptr || !spool.has_files()) continue;
      if (const auto lease = state_.acquire(transfer)) spool.tidy(now);
    }
  }

  Environment& environment_;
  StateStore& state_;
  const RunRequest& request_;
  const RunLabel& label_;
  const Lease& lease_;
  Spool spool_;
  Run run_;
  std::vector<AttemptEnd> ends_;
};

}  // namespace

RunType type_of_run(Environment& environment, const TransferDefinition& transfer, const Intent& intent) {
  if (intent.kind != Intent::Kind::sync) return RunType::resync;
  StateStore& state = environment.state();
  const bool has_loaded = std::ranges::any_of(transfer.tables, [&](const TransferTable& table) {
    return state.last_commit(plan::target_of(environment.definitions(), transfer, table)).has_value();
  });
  return has_loaded && state.history().recent({transfer.name}).front().last_ended ? RunType::manual : RunType::initial;
}

Run run_transfer(Environment& environment, const RunRequest& request, const RunHooks& hooks, const RunLabel& label) {
  const auto lease = environment.state().acquire(request.transfer.name);
  if (!lease) {
    throw Error(ErrorKind::conflict, formatted("transfer `{}` is already running", request.transfer.name),
                "wait for that run to end; `millrace runs` shows it");
  }
  return Runner(environment, request, label, *lease).run(hooks);
}

}  // namespace millrace::engine
