#pragma once

#include <mutex>

#include "app/controls.h"
#include "app/scheduler.h"
#include "app/status.h"
#include "harness/matchers.h"

namespace millrace::testing {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

// A scene with a scheduler that ticks only when it is told to. It is 06:00 UTC on 10 March.
class Served : public ::testing::Test {
 protected:
  explicit Served(int accounts = 1) : scene(accounts) {}

  // Stops the scheduler if there is one, and makes another.
  void restart();
  // Lets that time pass, and runs what is due to its end.
  void pass(Duration time = {});
  // Ticks until the condition holds.
  void tick_until(const std::function<bool()>& condition);
  // Replaces text in millrace.yaml.
  void edit(const std::string& before, const std::string& after);

  // Until the fault is cleared, requests for rows that match get no answer.
  sandbox::FaultId hold(meta::Match match = {});
  void tick_until_held(sandbox::FaultId fault, int requests = 1);

  app::Workspace& workspace() { return *scheduler->workspace(); }
  app::TransferSummary summary(const std::string& transfer = "t");
  millrace::Run last_run(const std::string& transfer = "t");
  // "scheduled success" and so on, oldest first.
  Texts history(const std::string& transfer = "t");
  // Their messages.
  Texts events(app::SchedulerEvent::Kind kind);

  // What the warehouse holds of those accounts, and what it should, from that day to today.
  Rows loaded_spend(const std::string& table = "ads");
  Rows true_spend(const Texts& accounts, std::string_view first_day);

  Scene scene;
  std::map<std::string, std::string> variables;
  std::function<void(app::SchedulerEvent::Kind)> on_event = [](app::SchedulerEvent::Kind) {};

 private:
  std::mutex mutex_;
  std::vector<app::SchedulerEvent> events_;

 protected:
  std::unique_ptr<app::Scheduler> scheduler;
};

}  // namespace millrace::testing
