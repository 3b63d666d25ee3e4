#include <gmock/gmock.h>

#include <thread>

#include "app/connections.h"
#include "app/notifications.h"
#include "app/scheduler.h"
#include "base/format.h"
#include "harness/scene.h"
#include "model/json.h"
#include "model/schedule_store.h"
#include "receiver.h"

namespace millrace::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Texts = std::vector<std::string>;

constexpr auto kTable = "a: {dimensions: [date], metrics: [spend], history: 2 days}";
const Diagnostic kBroken{.message = "it broke", .fix = "mend it", .kind = ErrorKind::storage};
const Diagnostic kRefused{.message = "access was refused", .fix = "ask for it", .kind = ErrorKind::permission};

// Every step opens the workspace anew, as after a restart.
class Notifications : public ::testing::Test {
 protected:
  Notifications() { define(); }

  void define(const std::string& channel_keys = {}, const std::string& transfer_keys = {}) {
    scene.define_transfers(formatted("{}, b: {{preset: campaigns}}", kTable),
                           {{"t", transfer_keys}, {"other", "table_prefix: o_, schedule: manual"}});
    scene.folder.write("millrace.yaml", scene.folder.read("millrace.yaml") +
                                            formatted("notifications:\n  hook: {{type: webhook, url: \"{}\", {}}}\n",
                                                      receiver.url(), channel_keys));
  }

  Diagnostics deliver() { return app::deliver_notifications(*scene.open(), {}); }

  // The events of the messages that arrive. Their bodies go to `last`.
  Texts received() {
    Texts events;
    for (const auto& request : receiver.take()) {
      EXPECT_THAT(request.body, AllOf(Not(HasSubstr(scene.meta.token())), Not(HasSubstr("s3cr3t"))));
      last = Json::parse(request.body);
      events.push_back(last.at("event"));
    }
    return events;
  }

  Texts delivered() {
    EXPECT_THAT(deliver(), IsEmpty());
    return received();
  }

  void note(const millrace::Run& run, const std::optional<Diagnostic>& auto_pause = {}) {
    EXPECT_THAT(app::note_run_end(*scene.open(), run, auto_pause), IsEmpty());
  }

  Texts after(const millrace::Run& run, const std::optional<Diagnostic>& auto_pause = {}) {
    note(run, auto_pause);
    return delivered();
  }

  Texts after_waiting(Duration wait) {
    scene.clock.advance(wait);
    EXPECT_THAT(app::check_for_incidents(*scene.open()), IsEmpty());
    return delivered();
  }

  // A run of these tables for one account. Those in `broken` fail.
  millrace::Run run_of(const Texts& tables, const Texts& broken = {}) const {
    millrace::Run run{.id = "r", .transfer = "t", .finished_at = scene.clock.now()};
    for (const std::string& table : tables) {
      run.tables.push_back(
          {.table = table,
           .accounts = {{"1001", {}, std::ranges::contains(broken, table) ? Diagnostics{kBroken} : Diagnostics()}}});
    }
    run.status = outcome_of(run);
    return run;
  }
  millrace::Run good() const { return run_of({"a", "b"}); }
  millrace::Run failed() const { return run_of({"a", "b"}, {"a", "b"}); }

  void set_pause(std::optional<Pause> pause) {
    scene.open()->state().schedules().save({.transfer = "t", .pause = std::move(pause)});
  }
  [[nodiscard]] std::string text() const { return last.at("text"); }

  Scene scene{2};
  Receiver receiver;
  Json last;
};

TEST_F(Notifications, AnIncidentIsOneMessageAndItsEndAnother) {
  EXPECT_THAT(after(scene.sync()), IsEmpty());
  scene.meta.add_fault(meta::ExpiredToken{});
  EXPECT_THAT(after(scene.sync()), ElementsAre("failure"));
  EXPECT_THAT(text(), AllOf(HasSubstr("Transfer `t` failed"), HasSubstr("expired"), HasSubstr("Fix: ")));
  EXPECT_THAT(after(scene.sync()), IsEmpty());
  EXPECT_THAT(after(scene.sync(), kBroken), ElementsAre("auto_pause"));
  EXPECT_THAT(text(), AllOf(HasSubstr("it broke"), HasSubstr("millrace resume t")));
  scene.meta.clear_faults();
  EXPECT_THAT(after(scene.sync()), ElementsAre("recovery"));
  EXPECT_THAT(after(scene.sync()), IsEmpty());
  EXPECT_THAT(after(failed()), ElementsAre("failure"));
}

TEST_F(Notifications, AWeekOfScheduledRunsOnADeadTokenIsTwoMessages) {
  const auto next_day = [&] {
    app::Scheduler(scene.folder.path(), scene.open()->services(), [](const app::SchedulerEvent&) {}).run_until_idle();
    return after_waiting(24h);
  };
  EXPECT_THAT(next_day(), IsEmpty());
  scene.meta.add_fault(meta::ExpiredToken{});
  Texts events;
  for (int day = 0; day < 7; ++day) events.append_range(next_day());
  EXPECT_THAT(events, ElementsAre("failure", "auto_pause"));
  EXPECT_THAT(text(), AllOf(HasSubstr("expired"), HasSubstr("millrace connect meta")));
}

TEST_F(Notifications, AnAccountIsLostWhetherRefusedOrNoLongerShown) {
  scene.sync();
  scene.meta.add_fault(meta::PermissionDenied{}, {.account = "1002"});
  EXPECT_THAT(after(scene.sync()), ElementsAre("lost_access"));
  EXPECT_EQ(last.at("events").dump(), R"(["lost_access","partial_success"])");
  EXPECT_THAT(text(), HasSubstr("For the account 1002\n"));
  EXPECT_THAT(after(scene.sync()), IsEmpty());
  scene.meta.clear_faults();
  EXPECT_THAT(after(scene.sync()), ElementsAre("recovery"));

  scene.meta.hide_account("1001");
  EXPECT_THAT(after(scene.sync()), ElementsAre("lost_access"));
  EXPECT_THAT(after(failed()), ElementsAre("failure"));
  EXPECT_THAT(after(scene.sync()), ElementsAre("recovery"));
  EXPECT_THAT(after(scene.sync()), IsEmpty());
  scene.meta.hide_account("1001", false);
  EXPECT_THAT(after(scene.sync()), ElementsAre("recovery"));
  EXPECT_THAT(text(), HasSubstr("can read 1 account again"));
}

TEST_F(Notifications, AWarehouseThatRefusesLosesNoAccount) {
  scene.before_commit = [] { throw Error(ErrorKind::permission, "the role may not write"); };
  EXPECT_THAT(after(scene.sync()), ElementsAre("failure"));
}

TEST_F(Notifications, TwoHundredLostAccountsAreOneShortMessage) {
  auto run = good();
  for (int id = 2000; id < 2200; ++id) run.tables[0].accounts.push_back({std::to_string(id), {}, {kRefused}});
  run.status = outcome_of(run);
  EXPECT_THAT(after(run), ElementsAre("lost_access"));
  EXPECT_THAT(text(), AllOf(HasSubstr("lost access to 200 accounts"), HasSubstr("2009 and 190 more")));
  EXPECT_EQ(last.at("problems").at(0).at("accounts").size(), 200);
  run.tables[0].accounts.push_back({"3000", {}, {kRefused}});
  EXPECT_THAT(after(run), ElementsAre("lost_access"));
  EXPECT_THAT(text(), HasSubstr("lost access to 1 account\n"));
}

TEST_F(Notifications, ALastingProblemHidesNoNewOne) {
  EXPECT_THAT(after(run_of({"a", "b"}, {"a"})), ElementsAre("partial_success"));
  EXPECT_THAT(after(run_of({"a", "b"}, {"a"})), IsEmpty());
  EXPECT_THAT(after(failed()), ElementsAre("failure"));
  EXPECT_THAT(after(run_of({"a", "b"}, {"a"})), IsEmpty());
  EXPECT_THAT(after(run_of({"a", "b"}, {"b"})), ElementsAre("partial_success"));
}

TEST_F(Notifications, OnlyARunThatMendsAllIsARecovery) {
  EXPECT_THAT(after(failed()), ElementsAre("failure"));
  EXPECT_THAT(after({.transfer = "t", .status = RunStatus::cancelled}), IsEmpty());
  EXPECT_THAT(after(run_of({"a"})), IsEmpty());
  EXPECT_THAT(after(run_of({"b"})), ElementsAre("recovery"));

  EXPECT_THAT(after({.transfer = "t", .status = RunStatus::failed, .diagnostics = {kBroken}}), ElementsAre("failure"));
  EXPECT_THAT(after(run_of({"a", "b"}, {"b"})), ElementsAre("partial_success"));
  EXPECT_THAT(after(good()), ElementsAre("recovery"));
}

TEST_F(Notifications, AChannelGetsOnlyWhatItAsksFor) {
  define("events: [failure], transfers: [t]");
  auto elsewhere = failed();
  elsewhere.transfer = "other";
  EXPECT_THAT(after(elsewhere), IsEmpty());
  EXPECT_THAT(after(run_of({"a", "b"}, {"a"})), IsEmpty());
  EXPECT_THAT(after(good()), IsEmpty());
  // It is a failure too.
  EXPECT_THAT(after(failed(), kBroken), ElementsAre("auto_pause"));
}

TEST_F(Notifications, DataGoesStaleByItsSchedule) {
  // The clock starts at 06:00 on a Tuesday.
  for (const auto& [schedule, hours] :
       std::map<std::string, int>{{"hourly", 5}, {"daily 06:00", 51}, {"weekly friday 06:00", 99}}) {
    scene.clock.set(instant("2026-03-10T06:00:00Z"));
    define("", "schedule: " + schedule);
    EXPECT_THAT(after_waiting(0s), IsEmpty());
    EXPECT_THAT(after_waiting(std::chrono::hours(hours) - 1s), IsEmpty()) << schedule;
    EXPECT_THAT(after_waiting(1s), ElementsAre("stale")) << schedule;
    EXPECT_THAT(text(), HasSubstr("since 2026-03-10T06:00:00Z"));
    EXPECT_THAT(after_waiting(1000h), IsEmpty());
    EXPECT_THAT(after(good()), ElementsAre("recovery"));
    EXPECT_THAT(after_waiting(4h), IsEmpty());
  }
}

TEST_F(Notifications, APauseByTheUserOrANewScheduleStartsTheWaitAnew) {
  after_waiting(0s);
  set_pause(Pause{});
  EXPECT_THAT(after_waiting(1000h), IsEmpty());
  set_pause({});
  EXPECT_THAT(after_waiting(1s), IsEmpty());
  define("", "schedule: hourly");
  EXPECT_THAT(after_waiting(20h), IsEmpty());
  EXPECT_THAT(after_waiting(5h), ElementsAre("stale"));
}

TEST_F(Notifications, ASpellWithoutChannelsIsNotStaleness) {
  after_waiting(0s);
  scene.define(kTable);
  after_waiting(1000h);
  define();
  EXPECT_THAT(after_waiting(1s), IsEmpty());
}

TEST_F(Notifications, StalenessIsNewsOnlyToThoseNotToldOfTheFailure) {
  scene.folder.write("millrace.yaml",
                     scene.folder.read("millrace.yaml") +
                         formatted("  calm: {{type: webhook, url: \"{}\", events: stale}}\n", receiver.url()));
  after_waiting(0s);
  set_pause(Pause{.reason = kBroken});
  EXPECT_THAT(after(failed(), kBroken), ElementsAre("auto_pause"));
  EXPECT_THAT(after_waiting(100h), ElementsAre("stale"));
  EXPECT_THAT(text(), HasSubstr("it broke"));
}

TEST_F(Notifications, EachTokenIsWarnedOfOnceAWeekAhead) {
  define("transfers: t", "schedule: manual");
  std::string yaml = scene.folder.read("millrace.yaml");
  const std::string token = "access_token: " + scene.meta.token() + ", ";
  scene.folder.write("millrace.yaml", yaml.erase(yaml.find(token), token.size()));
  for (int round = 0; round < 2; ++round) {
    scene.meta.expire_token_at(scene.clock.now() + Days(60));
    app::store_token(*scene.open(), "meta", scene.meta.token(), {});
    EXPECT_THAT(after_waiting(Days(53) - 1h), IsEmpty());
    EXPECT_THAT(after_waiting(2h), ElementsAre("token_expiring"));
    EXPECT_THAT(text(), HasSubstr("millrace connect meta"));
    EXPECT_THAT(after_waiting(Days(1)), IsEmpty());
  }
}

TEST_F(Notifications, AChannelThatIsDownIsRetriedWithBackoffAndInOrder) {
  receiver.status = 503;
  note(failed());
  note(good());
  EXPECT_THAT(received(), IsEmpty()) << "noting a run sends nothing";
  for (const auto wait : {1min, 2min, 4min, 8min, 16min, 32min, 60min, 60min}) {
    EXPECT_THAT(deliver(), ElementsAre(Field(&Diagnostic::message,
                                             HasSubstr("will be tried again: the webhook answered with status 503"))));
    EXPECT_THAT(received(), ElementsAre("failure"));
    scene.clock.advance(wait - 1s);
    EXPECT_THAT(delivered(), IsEmpty());
    scene.clock.advance(1s);
  }
  receiver.status = 200;
  EXPECT_THAT(delivered(), ElementsAre("failure", "recovery"));
  scene.clock.advance(2h);
  EXPECT_THAT(delivered(), IsEmpty());
}

TEST_F(Notifications, AChannelThatIsDownHoldsUpNoOther) {
  scene.folder.write("millrace.yaml",
                     scene.folder.read("millrace.yaml") + "  broken: {type: webhook, url: '${MILLRACE_TEST_UNSET}'}\n");
  note(failed());
  note(good());
  EXPECT_THAT(deliver(), ElementsAre(Field(&Diagnostic::message, HasSubstr("MILLRACE_TEST_UNSET"))));
  EXPECT_THAT(received(), ElementsAre("failure", "recovery"));
}

TEST_F(Notifications, RetriesEnd) {
  receiver.status = 503;
  note(failed());
  scene.clock.advance(Days(3) + 1s);
  note(good());
  EXPECT_THAT(deliver(),
              ElementsAre(::testing::_, Field(&Diagnostic::message, "gave up on 1 notification for `hook`")));
  receiver.take();
  // A message that the receiver objects to keeps the next waiting for only three attempts.
  receiver.status = 400;
  note(failed());
  for (int attempt = 0; attempt < 3; ++attempt) {
    deliver();
    scene.clock.advance(1h);
  }
  EXPECT_THAT(received(), ElementsAre("recovery", "recovery", "recovery", "failure"));
}

TEST_F(Notifications, ProcessesThatRaceSendOneMessage) {
  scene.open()->state();
  {
    std::vector<std::jthread> racers;
    for (int racer = 0; racer < 8; ++racer) {
      racers.emplace_back([&] {
        note(failed());
        EXPECT_THAT(deliver(), IsEmpty());
      });
    }
  }
  EXPECT_THAT(received(), ElementsAre("failure"));
}

TEST_F(Notifications, ABrokenStateIsAWarning) {
  scene.folder.write(".millrace", "not a folder");
  EXPECT_THAT(app::note_run_end(*scene.open(), failed(), {}),
              ElementsAre(Field(&Diagnostic::severity, Severity::warning)));
}

TEST_F(Notifications, ATestPassesTheFiltersAndLinksToTheServer) {
  define("events: stale");
  scene.folder.write("millrace.yaml",
                     scene.folder.read("millrace.yaml") + "server: {public_url: 'https://data.example.com'}\n");
  EXPECT_EQ(app::send_test_notification(*scene.open(), "hook", {}), "the webhook took a message");
  EXPECT_THAT(received(), ElementsAre("test"));
  EXPECT_EQ(last.at("link"), "https://data.example.com");
  EXPECT_THROW(app::send_test_notification(*scene.open(), "hock", {}), Error);
}

}  // namespace
}  // namespace millrace::testing
