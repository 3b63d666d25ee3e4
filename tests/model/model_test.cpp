#include <gtest/gtest.h>

#include "base/error.h"
#include "model/filter.h"
#include "model/naming.h"

namespace millrace {
namespace {

TEST(Naming, GivesSnakeCase) {
  for (const char* text : {"campaign.name", "campaignName", "CAMPAIGN_NAME", "campaign__name", "_campaign_name_"}) {
    EXPECT_EQ(snake_case(text), "campaign_name") << text;
  }
  EXPECT_EQ(snake_case("CTR"), "ctr");
  EXPECT_EQ(snake_case("videoViewsP25"), "video_views_p25");
  EXPECT_EQ(snake_case("7day_click"), "_7day_click");
  EXPECT_EQ(snake_case("metrics.allConversions"), "metrics_all_conversions");
  EXPECT_EQ(snake_case("URLTags"), "url_tags");
  EXPECT_EQ(snake_case("名前"), "");
}

std::string reread(std::string_view text, FieldType type) {
  const auto value = parse_value(text, type);
  if (!value) return "invalid";
  return *value == Value() ? "NULL" : text_of(*value);
}

TEST(Values, KeepTheirExactMeaning) {
  EXPECT_EQ(reread("00731", FieldType::string), "00731");
  EXPECT_EQ(reread("9007199254740993", FieldType::int64), "9007199254740993");
  EXPECT_EQ(reread("12.0", FieldType::int64), "12");
  EXPECT_EQ(reread("2.5", FieldType::int64), "invalid");
  EXPECT_EQ(reread("2.50", FieldType::float64), "2.5");
  EXPECT_EQ(reread("-0", FieldType::float64), "0");
  EXPECT_EQ(reread("nan", FieldType::float64), "invalid");
  EXPECT_EQ(reread("", FieldType::numeric), "NULL");
  EXPECT_EQ(reread("True", FieldType::boolean), "true");
}

bool passes(const Value& value, FilterOp op, std::vector<std::string> values, FieldType type = FieldType::string) {
  return compile_condition({"f", op, std::move(values)}, type)(value);
}

TEST(Filters, TestText) {
  using enum FilterOp;
  const Value name = std::string_view("Été | Brand (US)");
  EXPECT_TRUE(passes(name, contains, {"éTÉ | brand ("}));
  EXPECT_FALSE(passes(name, equals, {"été | brand (us)"}));
  EXPECT_TRUE(passes(name, in, {"z", "Été | Brand (US)", "a"}));
  EXPECT_TRUE(passes(name, matches, {R"(\(US\)$)"}));
  EXPECT_FALSE(passes(name, matches, {"brand"}));
  EXPECT_TRUE(passes(std::string_view(), is_empty, {}));
}

TEST(Filters, CompareNumbersByValue) {
  using enum FilterOp;
  const Value spend = parse_decimal("10.00").value();
  EXPECT_TRUE(passes(spend, gt, {"9.99"}, FieldType::numeric));
  EXPECT_FALSE(passes(spend, gt, {"10"}, FieldType::numeric));
  EXPECT_TRUE(passes(spend, gte, {"10"}, FieldType::numeric));
  EXPECT_FALSE(passes(spend, lt, {"10"}, FieldType::numeric));
  EXPECT_TRUE(passes(spend, lte, {"10"}, FieldType::numeric));
  EXPECT_TRUE(passes(spend, equals, {"1e1"}, FieldType::numeric));
}

TEST(Filters, OnlyTheNegativeOperatorsKeepNull) {
  using enum FilterOp;
  for (const FilterOp op : {equals, in, contains, matches}) EXPECT_FALSE(passes({}, op, {"x"}));
  for (const FilterOp op : {not_equals, not_in, not_contains, not_matches}) EXPECT_TRUE(passes({}, op, {"x"}));
  EXPECT_FALSE(passes({}, lt, {"1"}, FieldType::int64));
  EXPECT_FALSE(passes({}, is_not_empty, {}));
}

TEST(Filters, RefuseWhatDoesNotSuitTheField) {
  using enum FilterOp;
  EXPECT_THROW(passes({}, gt, {"1,5"}, FieldType::numeric), Error);
  EXPECT_THROW(passes({}, contains, {"1"}, FieldType::int64), Error);
  EXPECT_THROW(passes({}, gt, {"a"}), Error);
  EXPECT_THROW(passes({}, matches, {"("}), Error);
  EXPECT_THROW(passes({}, equals, {"a", "b"}), Error);
  EXPECT_THROW(passes({}, in, {}), Error);
}

}  // namespace
}  // namespace millrace
