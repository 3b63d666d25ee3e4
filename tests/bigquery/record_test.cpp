#include "destinations/bigquery/record.h"

#include <gmock/gmock.h>

#include <random>

#include "base/hashing.h"
#include "support/fake_clock.h"

namespace millrace::bigquery {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// At its fullest: with two receipts that name every account, and a third pending.
LedgerPage page_of(int accounts) {
  std::mt19937_64 random(1);
  const Day today = testing::day("2026-03-10");
  LedgerPage page;
  for (int account = 0; account < accounts; ++account) {
    page.record.holdings[std::to_string(random() % 10'000'000'000'000'000)] = {{}, today - Days(365)};
  }
  const auto add_receipt = [&](Record& record) {
    StoredReceipt& stored = record.receipts.emplace_back(random_uuid(), "writer");
    for (const auto& [account, holding] : record.holdings) {
      stored.receipt.deleted[account] = {static_cast<std::int64_t>(random() % 5'000),
                                         DaySet({today - Days(27), today})};
    }
  };
  add_receipt(page.record);
  add_receipt(page.record);
  page.pending = {.id = "job", .outcome = page.record};
  page.pending->outcome.receipts.erase(page.pending->outcome.receipts.begin());
  add_receipt(page.pending->outcome);
  return page;
}

TEST(BigQueryRecord, HoldsTheStatedNumberOfAccountsAndRefusesFarMore) {
  const LedgerPage page = page_of(5'000);
  const LedgerPage back = from_view_query(to_view_query(page, "ads"), "ads");
  EXPECT_EQ(back.record.holdings.size(), 5'000U);
  EXPECT_EQ(back.pending->outcome.receipts.back().receipt, page.pending->outcome.receipts.back().receipt);
  EXPECT_THAT([] { to_view_query(page_of(10'000), "ads"); }, ThrowsMessage<Error>(HasSubstr("more accounts")));
}

TEST(BigQueryRecord, AViewThatWasEditedIsNotBelieved) {
  std::string query = to_view_query(page_of(3), "ads");
  for (const std::string& edited : {std::string("SELECT 1"), query.erase(30, 8)}) {
    EXPECT_THAT([&] { from_view_query(edited, "ads"); }, ThrowsMessage<Error>(HasSubstr("was changed")));
  }
}

}  // namespace
}  // namespace millrace::bigquery
