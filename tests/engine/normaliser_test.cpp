#include "engine/normaliser.h"

#include <gmock/gmock.h>

#include "support/fake_clock.h"

namespace millrace::engine {
namespace {

using testing::day;

const Account kAccount{.id = "1001"};

std::string row_id_of(const std::vector<Field>& fields, const std::vector<Cell>& cells) {
  const Query query{.fields = fields, .takes_days = false};
  Normaliser normaliser({query, kAccount});
  normaliser.take(cells);
  return std::string(normaliser.row_id());
}

// From: printf '1001\377%s\377\376%s\377' 2026-03-01 41.3 | sha256sum
TEST(RowId, FollowsTheDocumentedEncoding) {
  EXPECT_EQ(
      row_id_of({{"spend", FieldType::numeric}, {"name"}, {"date", FieldType::date}}, {"41.30", {}, "2026-03-01"}),
      "10d20d9ea5b00728412c86769e2d1b3da44801ad92330638a9efede949ac18ad");
}

TEST(RowId, IgnoresFieldOrderAndExpiringUrlsButNothingElse) {
  const std::string id = row_id_of({{"a"}, {"b"}}, {"x", ""});
  EXPECT_EQ(row_id_of({{"b"}, {.id = "url", .expiring = true}, {"a"}}, {"", "https://signed", "x"}), id);
  EXPECT_NE(row_id_of({{"a"}, {"b"}}, {"x", {}}), id);
  EXPECT_NE(row_id_of({{"a"}, {"b"}}, {"", "x"}), id);
}

TEST(Normaliser, ACustomValueThatDefiesItsTypeBecomesNullAndIsCounted) {
  const Query query{.fields = {{.id = "score", .type = FieldType::float64, .custom = true}}, .takes_days = false};
  Normaliser normaliser({query, kAccount});
  for (const auto& [text, value] :
       std::vector<std::pair<Cell, Value>>{{"12", 12.0}, {"", {}}, {"501;502", {}}, {"2.5", 2.5}}) {
    EXPECT_TRUE(normaliser.take({&text, 1}));
    EXPECT_TRUE(normaliser.values().front() == value) << *text;
  }
  ASSERT_EQ(normaliser.warnings().size(), 1U);
  EXPECT_THAT(normaliser.warnings().front().message, ::testing::StartsWith("1 value of `score`"));
}

TEST(Normaliser, ARowMustStartAPeriodThatWasAskedFor) {
  const Query query{.fields = {{"date", FieldType::date}}, .aggregation = Aggregation::weekly};
  Normaliser normaliser({query, kAccount, DayRange{day("2026-03-02"), day("2026-03-15")}});
  EXPECT_TRUE(normaliser.take(std::vector<Cell>{"2026-03-09"}));
  for (const Cell& cell : std::vector<Cell>{"2026-03-10", "2026-03-16", "9 March", {}}) {
    EXPECT_THROW(normaliser.take({&cell, 1}), Error);
  }
}

TEST(Normaliser, FiltersAreAndedAndTheirConditionsOred) {
  const Query query{.fields = {{"n", FieldType::int64}},
                    .filter_fields = {{"name"}},
                    .local_filters = {{{{"n", FilterOp::gt, {"1"}}}},
                                      {{{"name", FilterOp::equals, {"a"}}, {"n", FilterOp::equals, {"9"}}}}},
                    .takes_days = false};
  Normaliser normaliser({query, kAccount});
  EXPECT_TRUE(normaliser.take(std::vector<Cell>{"2", "a"}));
  EXPECT_TRUE(normaliser.take(std::vector<Cell>{"9", "b"}));
  EXPECT_FALSE(normaliser.take(std::vector<Cell>{"2", "b"}));
  EXPECT_FALSE(normaliser.take(std::vector<Cell>{"1", "a"}));
  EXPECT_EQ(normaliser.values().size(), 1U);
}

}  // namespace
}  // namespace millrace::engine
