#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

#include "source_harness.h"

namespace millrace::testing {

enum class Mishap : std::uint8_t {
  expired_token,
  cut_body,  // Fewer bytes than were promised.
  cut_json,  // Sound HTTP around half a document.
  lost_reply,
  html_in_200,
  error_in_200,  // One that is worth retrying.
  no_rows_key,   // Valid JSON that is no page.
  paging_loop,
  repeated_row,  // A page starts with the last row of the one before.
  dead_account,
  echoed_secrets,  // A lasting error whose message holds every credential.
};

// What a platform supplies to join the suite: its sandbox, in the suite's words.
class SourceFixture {
 public:
  static constexpr int kAlways = 1'000'000;

  virtual ~SourceFixture() = default;

  [[nodiscard]] virtual const Platform& platform() const = 0;
  [[nodiscard]] virtual Settings settings() const = 0;
  [[nodiscard]] virtual std::vector<std::string> secrets() const = 0;
  [[nodiscard]] virtual int page_size() const = 0;

  // A daily table whose rows all differ, and whose first metric can be summed.
  [[nodiscard]] virtual TableDefinition sample_table() const = 0;
  // A valid table with the field, or nothing if the field is only for filters.
  [[nodiscard]] virtual std::optional<TableDefinition> table_with(const Field& field,
                                                                  const std::string& report) const = 0;

  // An account with rows for every preset in the weeks before today.
  [[nodiscard]] virtual Account busy_account() const = 0;
  // A new account with that many rows of the sample table on each day.
  virtual Account add_account(int rows) = 0;

  // Spares the account's next `skip` requests, and befalls the `times` after them.
  virtual void cause(Mishap mishap, const Account& account, int skip, int times) = 0;
  // The account's next request starts a block, and its reply states the length.
  virtual void throttle(const Account& account, std::chrono::minutes length) = 0;
  virtual void mend() = 0;

  [[nodiscard]] virtual int calls() const = 0;
  [[nodiscard]] virtual int calls_while_blocked() const = 0;
  [[nodiscard]] virtual int peak_in_flight() const = 0;
};

using MakeFixture = std::unique_ptr<SourceFixture> (*)(Clock&);

// What every source must pass. A platform joins with
//   INSTANTIATE_TEST_SUITE_P(Name, SourceSuite, ::testing::Values(&make_fixture));
class SourceSuite : public ::testing::TestWithParam<MakeFixture>, public SourceHarness {
 protected:
  SourceSuite() { connect(fixture->platform(), fixture->settings()); }
  ~SourceSuite() override { disconnect(); }

  RecordingSink read_sample(const Account& account) { return read(fixture->sample_table(), account, one_day); }
  std::string sample_failure(const Account& account) { return failure(fixture->sample_table(), account, one_day); }
  Account two_page_account() { return fixture->add_account(fixture->page_size() + 1); }

  std::unique_ptr<SourceFixture> fixture = GetParam()(clock);
  DayRange one_day{.first = day("2026-03-10"), .last = day("2026-03-10")};
  // Whole weeks and whole months alike.
  DayRange whole_periods{.first = day("2025-09-01"), .last = day("2025-11-30")};
};

}  // namespace millrace::testing
