#include "served.h"

#include <ranges>

#include "base/format.h"

namespace millrace::testing {

void Served::restart() {
  scheduler.reset();
  app::Services services = scene.open()->services();
  services.environment = [known = variables](const std::string& name) {
    return known.contains(name) ? std::optional(known.at(name)) : std::nullopt;
  };
  scheduler = std::make_unique<app::Scheduler>(scene.folder.path(), services, [this](const app::SchedulerEvent& event) {
    on_event(event.kind);
    const std::scoped_lock lock(mutex_);
    events_.push_back(event);
  });
}

void Served::pass(Duration time) {
  if (!scheduler) restart();
  scene.clock.advance(time);
  scheduler->run_until_idle();
}

void Served::tick_until(const std::function<bool()>& condition) {
  if (!scheduler) restart();
  const auto deadline = std::chrono::steady_clock::now() + 2min;
  std::uint64_t seen = 0;
  for (scheduler->tick(); !condition(); scheduler->tick()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it never came about");
    seen = scheduler->wait_for_change(seen, 20ms, {});
  }
}

void Served::edit(const std::string& before, const std::string& after) {
  std::string text = scene.folder.read("millrace.yaml");
  scene.folder.write("millrace.yaml", text.replace(text.find(before), before.size(), after));
}

sandbox::FaultId Served::hold(meta::Match match) {
  match.endpoint = meta::Endpoint::insights;
  return scene.meta.add_fault(sandbox::Latency{1h}, std::move(match));
}

void Served::tick_until_held(sandbox::FaultId fault, int requests) {
  tick_until([&] { return scene.meta.times_applied(fault) >= requests; });
}

app::TransferSummary Served::summary(const std::string& transfer) {
  return app::summaries_of(workspace(), {find_named(workspace().definitions().transfers, transfer)}).at(0);
}

Run Served::last_run(const std::string& transfer) {
  return workspace().state().runs(transfer, "", 1).at(0);
}

Texts Served::history(const std::string& transfer) {
  Texts texts;
  for (const RunSummary& run : workspace().state().history().page({.transfer = transfer}).runs | std::views::reverse) {
    texts.push_back(formatted("{} {}", name_of(run.type), run.interrupted ? "interrupted" : name_of(run.status)));
  }
  return texts;
}

Texts Served::events(app::SchedulerEvent::Kind kind) {
  const std::scoped_lock lock(mutex_);
  Texts messages;
  for (const auto& event : events_) {
    if (event.kind == kind) messages.push_back(event.diagnostic.message);
  }
  return messages;
}

Rows Served::loaded_spend(const std::string& table) {
  return scene.rows("SELECT _detrics_account_id, date, CAST(spend * 100 AS BIGINT) FROM " + table);
}

Rows Served::true_spend(const Texts& accounts, std::string_view first_day) {
  Rows rows;
  for (const std::string& account : accounts) {
    for (const auto& row : scene.meta.truth(account, {day(first_day), std::chrono::floor<Days>(scene.clock.now())})) {
      rows.push_back(formatted("{} {} {}", account, to_text(row.day), row.figures.spend_cents));
    }
  }
  std::ranges::sort(rows);
  return rows;
}

}  // namespace millrace::testing
