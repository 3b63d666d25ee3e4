#include "app/timetable.h"

#include <algorithm>
#include <map>

#include "app/job_queue.h"
#include "plan/fingerprint.h"
#include "plan/schedule.h"
#include "plan/schedule_standing.h"

namespace millrace::app {
namespace {

// A transfer may be missing only because the file was saved half-way through an edit. Its pause must outlast that.
constexpr auto kMemoryOfMissingTransfers = Days(30);

class Adoption {
 public:
  explicit Adoption(engine::Environment& environment)
      : environment_(environment),
        definitions_(environment.definitions()),
        store_(environment.state().schedules()),
        now_(environment.clock().now()) {}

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
      JobQueue(environment_).withdraw(standing);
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
        standing.schedule.empty() ? environment_.state().history().recent({transfer.name}).front() : RecentRuns();
    plan::follow_schedule(standing, transfer.schedule, plan::zone_of(definitions_, transfer), now_, runs);
    if (standing.strikes > 0 && standing.setup != plan::setup_fingerprint(definitions_, transfer) &&
        plan::give_another_chance(standing, now_)) {
      resumed_.push_back(transfer.name);
    }
    if (stored == present_.end() || stored->second != standing) store_.save(standing);
  }

  engine::Environment& environment_;
  const Definitions& definitions_;
  ScheduleStore& store_;
  Instant now_;
  std::map<std::string, Standing> present_;
  std::vector<Standing> missing_;
  std::vector<std::string> resumed_;
};

}  // namespace

std::vector<std::string> adopt_definitions(engine::Environment& environment) {
  std::vector<std::string> resumed;
  environment.state().schedules().atomically([&] { resumed = Adoption(environment).run(); });
  return resumed;
}

void queue_due_runs(engine::Environment& environment) {
  ScheduleStore& store = environment.state().schedules();
  const Definitions& definitions = environment.definitions();
  const Instant now = environment.clock().now();
  if (store.due(now).empty()) return;
  store.atomically([&] {
    JobQueue queue(environment);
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
