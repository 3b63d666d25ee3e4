#include "app/timetable.h"

#include <algorithm>
#include <map>

#include "app/job_queue.h"
#include "app/setup.h"
#include "plan/fingerprint.h"
#include "plan/schedule.h"
#include "plan/schedule_standing.h"

namespace millrace::app {
namespace {

// A transfer may be missing only because the file was saved half-way through an edit. Its pause must outlast that.
constexpr auto kMemoryOfMissingTransfers = Days(30);

class Adoption {
 public:
  explicit Adoption(Workspace& workspace)
      : workspace_(workspace),
        definitions_(workspace.definitions()),
        store_(workspace.state().schedules()),
        now_(workspace.clock().now()) {}

  std::vector<std::string> run() && {
    for (Standing& standing : store_.standings()) {
      if (find_named(definitions_.transfers, standing.transfer) == nullptr) {
        note_missing(std::move(standing));
      } else {
        present_.try_emplace(standing.transfer, standing);
      }
    }
    for (const TransferDefinition& transfer : definitions_.transfers) adopt(transfer);
    return std::move(resumed_);
  }

 private:
  void note_missing(Standing standing) {
    if (!standing.missing_since) {
      standing.missing_since = now_;
      JobQueue(workspace_).withdraw(standing);
      store_.save(standing);
    }
    if (now_ - *standing.missing_since > kMemoryOfMissingTransfers) {
      store_.forget(standing.transfer);
    } else {
      missing_.push_back(std::move(standing));
    }
  }

  // A transfer that loads just what a missing one did is that one, renamed.
  Standing inherit(const std::string& transfer, const std::string& identity) {
    const auto found = std::ranges::find(missing_, identity, &Standing::identity);
    if (found == missing_.end()) return {.transfer = transfer};
    Standing standing = std::move(*found);
    missing_.erase(found);
    store_.forget(std::exchange(standing.transfer, transfer));
    return standing;
  }

  void adopt(const TransferDefinition& transfer) {
    const std::string identity = plan::fingerprint(definitions_, transfer);
    const auto stored = present_.find(transfer.name);
    Standing standing = stored == present_.end() ? inherit(transfer.name, identity) : stored->second;
    // The name of a deleted transfer has been given to a new one.
    if (standing.missing_since && standing.identity != identity) standing.next_due = now_;
    standing.missing_since.reset();
    standing.identity = identity;

    const RecentRuns runs =
        standing.schedule.empty() ? workspace_.state().history().recent({transfer.name}).front() : RecentRuns();
    plan::follow_schedule(standing, transfer.schedule, plan::zone_of(definitions_, transfer), now_, runs);
    if (standing.strikes > 0 && standing.setup != setup_of(workspace_, transfer) &&
        plan::give_another_chance(standing, now_)) {
      resumed_.push_back(transfer.name);
    }
    if (stored == present_.end() || stored->second != standing) store_.save(standing);
  }

  Workspace& workspace_;
  const Definitions& definitions_;
  ScheduleStore& store_;
  Instant now_;
  std::map<std::string, Standing> present_;
  std::vector<Standing> missing_;
  std::vector<std::string> resumed_;
};

}  // namespace

std::vector<std::string> adopt_definitions(Workspace& workspace) {
  std::vector<std::string> resumed;
  workspace.state().schedules().atomically([&] { resumed = Adoption(workspace).run(); });
  return resumed;
}

void queue_due_runs(Workspace& workspace) {
  ScheduleStore& store = workspace.state().schedules();
  const Definitions& definitions = workspace.definitions();
  const Instant now = workspace.clock().now();
  if (store.due(now).empty()) return;
  store.atomically([&] {
    JobQueue queue(workspace);
    for (Standing& standing : store.due(now)) {
      const auto* transfer = find_named(definitions.transfers, standing.transfer);
      if (transfer == nullptr) continue;
      queue.add_scheduled(*transfer, standing.next_due.value());
      standing.next_due = plan::next_slot(transfer->schedule, plan::zone_of(definitions, *transfer), now);
      store.save(standing);
    }
  });
}

}  // namespace millrace::app
