#include "source_suite.h"

#include <algorithm>
#include <set>
#include <thread>

#include "base/format.h"
#include "model/naming.h"

namespace millrace::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

constexpr int kAlways = SourceFixture::kAlways;
constexpr std::array kBrokenReplies{Mishap::cut_body,    Mishap::cut_json,     Mishap::lost_reply,
                                    Mishap::html_in_200, Mishap::error_in_200, Mishap::no_rows_key};

TEST_P(SourceSuite, ListsAccountsUnderTheirCanonicalIds) {
  const Account added = fixture->add_account(0);
  const auto accounts = source->list_accounts({});
  EXPECT_THAT(accounts, Contains(::testing::Field(&Account::id, added.id)));
  for (const Account& account : accounts) {
    EXPECT_EQ(fixture->platform().canonical_account_id(account.id), account.id);
    EXPECT_TRUE(account.timezone.empty() || find_zone(account.timezone) != nullptr) << account.timezone;
  }
}

TEST_P(SourceSuite, ReadsEveryRowOnceAtTheEdgesOfAPage) {
  const int page = fixture->page_size();
  for (const int count : {0, 1, page, page + 1}) {
    const int before = fixture->calls();
    const auto sink = read_sample(fixture->add_account(count));
    EXPECT_THAT(sink.rows, SizeIs(count));
    EXPECT_THAT(std::set(sink.rows.begin(), sink.rows.end()), SizeIs(count));
    EXPECT_EQ(sink.api_calls, fixture->calls() - before);
  }
}

TEST_P(SourceSuite, ARowRepeatedAcrossPagesIsLoadedOnce) {
  const Account account = two_page_account();
  const auto expected = read_sample(account).rows;
  fixture->cause(Mishap::repeated_row, account, 0, kAlways);
  EXPECT_EQ(read_sample(account).rows, expected);
}

TEST_P(SourceSuite, APagingLoopFailsWithinAFewRequests) {
  const Account account = two_page_account();
  fixture->cause(Mishap::paging_loop, account, 0, kAlways);
  EXPECT_THAT(sample_failure(account), is_failure(ErrorKind::bad_data, "paging"));
  EXPECT_LE(fixture->calls(), 4);
}

TEST_P(SourceSuite, ABrokenReplyIsAskedForAgain) {
  const Account account = two_page_account();
  const auto expected = read_sample(account).rows;
  for (const Mishap mishap : kBrokenReplies) {
    const int before = fixture->calls();
    fixture->cause(mishap, account, 1, 2);
    EXPECT_EQ(read_sample(account).rows, expected) << static_cast<int>(mishap);
    EXPECT_EQ(fixture->calls() - before, 4);
  }
}

TEST_P(SourceSuite, ALastingBrokenReplyIsNeverAnEmptyAnswer) {
  for (const Mishap mishap : kBrokenReplies) {
    const Account account = fixture->add_account(1);
    fixture->cause(mishap, account, 0, kAlways);
    EXPECT_THAT(sample_failure(account), AnyOf(is_failure(ErrorKind::transient), is_failure(ErrorKind::bad_data)));
  }
}

TEST_P(SourceSuite, ABlockIsWaitedOutWhileAnotherAccountCarriesOn) {
  const Account blocked = two_page_account();
  const Account other = fixture->add_account(3);
  const Instant start = clock.now();
  fixture->throttle(blocked, 20min);
  std::vector<Row> rows_meanwhile;
  on_announce = [&](const std::string&) {
    EXPECT_TRUE(source->is_blocked(blocked.id));
    EXPECT_FALSE(source->is_blocked(other.id));
    rows_meanwhile = read_sample(other).rows;
    EXPECT_EQ(clock.now(), start);
  };
  EXPECT_THAT(read_sample(blocked).rows, SizeIs(fixture->page_size() + 1));
  EXPECT_THAT(rows_meanwhile, SizeIs(3));
  EXPECT_EQ(fixture->calls_while_blocked(), 0);
  EXPECT_GE(clock.now() - start, 20min);
}

TEST_P(SourceSuite, ABlockOutlivesTheSourceThatMetIt) {
  const Account account = fixture->add_account(1);
  fixture->throttle(account, 90min);
  EXPECT_THAT(sample_failure(account), is_failure(ErrorKind::throttled));
  clock.advance(1h);
  connect(fixture->platform(), fixture->settings());
  EXPECT_THAT(read_sample(account).rows, SizeIs(1));
  EXPECT_EQ(fixture->calls_while_blocked(), 0);
}

TEST_P(SourceSuite, ATokenThatExpiresBetweenPagesFailsTheReadAndTheNextIsWhole) {
  const Account account = two_page_account();
  fixture->cause(Mishap::expired_token, account, 1, kAlways);
  EXPECT_THAT(sample_failure(account), is_failure(ErrorKind::auth, "expired"));
  EXPECT_EQ(fixture->calls(), 2);
  fixture->mend();
  EXPECT_THAT(read_sample(account).rows, SizeIs(fixture->page_size() + 1));
}

TEST_P(SourceSuite, ADeadAccountFailsAlone) {
  const Account dead = fixture->add_account(1);
  fixture->cause(Mishap::dead_account, dead, 0, kAlways);
  EXPECT_THAT(sample_failure(dead), is_failure(ErrorKind::permission));
  EXPECT_THAT(read_sample(fixture->add_account(2)).rows, SizeIs(2));
}

TEST_P(SourceSuite, NoCredentialAppearsInAnError) {
  const Account account = fixture->add_account(1);
  fixture->cause(Mishap::echoed_secrets, account, 0, kAlways);
  const std::string text = sample_failure(account);
  EXPECT_THAT(text, HasSubstr("[redacted]"));
  for (const auto& secret : fixture->secrets()) EXPECT_THAT(text, Not(HasSubstr(secret)));
}

TEST_P(SourceSuite, NeedsCredentialsToConnect) {
  Settings settings = fixture->settings();
  for (const SettingSpec& spec : fixture->platform().info().connection_settings) {
    if (spec.secret) settings.erase(spec.name);
  }
  EXPECT_THAT(failure_of([&] { connect(fixture->platform(), settings); }), is_failure(ErrorKind::auth));
}

TEST_P(SourceSuite, AStopEndsTheReadBeforeItsNextRequest) {
  const Account account = two_page_account();
  const Query query = resolve(fixture->sample_table());
  RecordingSink sink(query);
  sink.after_row = [&] { stop.request_stop(); };
  const ReadRequest request{.query = query, .account = account, .days = one_day, .stop = stop.get_token()};
  EXPECT_THAT(failure_of([&] { source->read(request, sink); }), is_failure(ErrorKind::cancelled));
  EXPECT_EQ(fixture->calls(), 1);
}

TEST_P(SourceSuite, WhatTheSinkThrowsPassesThrough) {
  const Account account = fixture->add_account(1);
  const Query query = resolve(fixture->sample_table());
  RecordingSink sink(query);
  for (const ErrorKind kind : {ErrorKind::transient, ErrorKind::too_large}) {
    sink.after_row = [&] { throw Error(kind, "from the sink"); };
    const auto text = failure_of([&] { source->read({.query = query, .account = account, .days = one_day}, sink); });
    EXPECT_EQ(text, formatted("{}: from the sink; ", name_of(kind)));
  }
  EXPECT_EQ(fixture->calls(), 2);
}

TEST_P(SourceSuite, ManyThreadsGetTheSameRowsWithinTheConcurrency) {
  const Account account = two_page_account();
  const auto expected = read_sample(account).rows;
  std::vector<std::jthread> threads(2 * static_cast<std::size_t>(source->concurrency()));
  for (auto& thread : threads) thread = std::jthread([&] { EXPECT_EQ(read_sample(account).rows, expected); });
  threads.clear();
  EXPECT_LE(fixture->peak_in_flight(), source->concurrency());
}

TEST_P(SourceSuite, EveryAggregationHasTheSameTotalAndStartsItsPeriods) {
  const Account account = fixture->add_account(2);
  TableDefinition table = fixture->sample_table();
  const std::string metric = table.metrics.front();
  const std::string total = read(table, account, whole_periods).total(metric);
  ASSERT_NE(total, "0");
  for (const auto& [aggregation, periods] :
       {std::pair{Aggregation::daily, 91}, {Aggregation::weekly, 13}, {Aggregation::monthly, 3}}) {
    table.aggregation = aggregation;
    const auto sink = read(table, account, whole_periods);
    EXPECT_THAT(sink.rows, SizeIs(2 * periods));
    EXPECT_EQ(sink.total(metric), total);
    for (const auto& date : sink.column(kDateField)) EXPECT_EQ(period_of(day(date), aggregation).first, day(date));
  }
  table.aggregation = Aggregation::total;
  std::erase(table.dimensions, kDateField);
  const auto sink = read(table, account, whole_periods);
  EXPECT_THAT(sink.rows, SizeIs(2));
  EXPECT_EQ(sink.total(metric), total);
}

TEST_P(SourceSuite, EveryPresetResolvesWithNothingToSayAndReads) {
  for (const Preset& preset : fixture->platform().info().presets) {
    SCOPED_TRACE(preset.name);
    std::vector<TableProblem> problems;
    EXPECT_THAT(fixture->platform().resolve(preset.table, problems).fields, Not(IsEmpty()));
    EXPECT_EQ(problems.size(), 0);
    EXPECT_TRUE(is_valid_name(preset.name));
    const auto sink =
        read(preset.table, fixture->busy_account(), period_of(day("2026-02-10"), preset.table.aggregation));
    EXPECT_THAT(sink.rows, Not(IsEmpty()));
    EXPECT_THAT(sink.reports, IsEmpty());
  }
}

TEST_P(SourceSuite, EveryCataloguedFieldReadsAsItsType) {
  std::set<std::string> columns;
  for (const Field& field : fixture->platform().info().fields) {
    for (const auto& report : field.reports) {
      SCOPED_TRACE(report + " " + field.id);
      EXPECT_THAT(field.description, Not(IsEmpty()));
      EXPECT_TRUE(!field.summable || is_number(field.type));
      EXPECT_TRUE(columns.insert(report + " " + snake_case(field.id)).second);
      EXPECT_EQ(fixture->platform().find_field(report, field.id).value().type, field.type);
      if (const auto table = fixture->table_with(field, report)) {
        EXPECT_EQ(failure(*table, fixture->busy_account(), one_day), "no error");
      }
    }
  }
}

}  // namespace
}  // namespace millrace::testing
