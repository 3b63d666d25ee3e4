#include "app/controls.h"

#include <algorithm>

#include "app/job_queue.h"
#include "app/lookup.h"
#include "plan/fingerprint.h"
#include "plan/schedule.h"
#include "plan/schedule_standing.h"

namespace millrace::app {
namespace {

// Returns what `change` does.
bool change_standing(engine::Environment& environment, const std::string& name,
                     const std::function<bool(Standing&)>& change) {
  const auto& transfer = look_up("transfer", environment.definitions().transfers, name);
  ScheduleStore& store = environment.state().schedules();
  bool result = false;
  store.atomically([&] {
    const Standing stored = store.standing(name);
    Standing standing = stored;
    result = change(standing);
    if (standing == stored) return;
    if (standing.identity.empty()) standing.identity = plan::fingerprint(environment.definitions(), transfer);
    store.save(standing);
  });
  return result;
}

}  // namespace

bool pause(engine::Environment& environment, const std::string& transfer) {
  return change_standing(environment, transfer, [&](Standing& standing) {
    if (standing.pause && !standing.pause->is_automatic()) return false;
    standing.pause = {.since = environment.clock().now()};
    JobQueue(environment).withdraw(standing);
    return true;
  });
}

bool resume(engine::Environment& environment, const std::string& transfer) {
  return change_standing(environment, transfer, [&](Standing& standing) {
    if (!standing.pause) return false;
    plan::give_another_chance(standing, environment.clock().now());
    standing.pause.reset();
    return true;
  });
}

std::vector<std::string> resume_after_reconnect(engine::Environment& environment, const std::string& connection) {
  const auto give_another_chance = [&](Standing& standing) {
    const auto reason = standing.pause ? standing.pause->reason : std::nullopt;
    if (reason && reason->kind == ErrorKind::definition) return false;
    return plan::give_another_chance(standing, environment.clock().now());
  };
  std::vector<std::string> resumed;
  for (const TransferDefinition& transfer : environment.definitions().transfers) {
    if (std::ranges::contains(transfer.connections, connection) &&
        change_standing(environment, transfer.name, give_another_chance)) {
      resumed.push_back(transfer.name);
    }
  }
  return resumed;
}

bool cancel_run(engine::Environment& environment, const std::string& run_id) {
  return JobQueue(environment).cancel(run_id);
}

std::vector<std::string> cancel_runs_of(engine::Environment& environment, const std::string& transfer) {
  StateStore& state = environment.state();
  std::vector<std::string> ids;
  // In one step, or the next in the queue could start as the one before it ends.
  state.schedules().atomically([&] {
    if (const auto running = state.history().recent({transfer}).front().running) ids.push_back(running->id);
    for (const Job& job : state.schedules().jobs(transfer)) {
      if (!std::ranges::contains(ids, job.run_id)) ids.push_back(job.run_id);
    }
    std::erase_if(ids, [&](const std::string& id) { return !cancel_run(environment, id); });
  });
  // A transfer that was deleted may still be running, so only now does its name have to be known.
  if (ids.empty()) look_up("transfer", environment.definitions().transfers, transfer);
  return ids;
}

std::vector<Instant> next_runs(engine::Environment& environment, const std::string& transfer, int count) {
  const auto& definition = look_up("transfer", environment.definitions().transfers, transfer);
  const auto& zone = plan::zone_of(environment.definitions(), definition);
  std::vector<Instant> slots;
  for (auto slot = plan::next_slot(definition.schedule, zone, environment.clock().now());
       slot && std::cmp_less(slots.size(), count); slot = plan::next_slot(definition.schedule, zone, *slot)) {
    slots.push_back(*slot);
  }
  return slots;
}

Run find_run(engine::Environment& environment, const std::string& id) {
  auto found = id.empty() ? std::vector<Run>() : environment.state().runs("", to_lower(id), 2);
  if (found.size() == 1) return std::move(found.front());
  throw Error(ErrorKind::definition,
              formatted("{} whose id starts with `{}`", found.empty() ? "there is no run" : "there are several runs",
                        excerpt(id)),
              "`millrace runs` lists them");
}

}  // namespace millrace::app
