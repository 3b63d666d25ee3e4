#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "../http/failure.h"
#include "sources/kit/page_overlap.h"
#include "sources/kit/paging_guard.h"
#include "sources/kit/row_decoder.h"
#include "sources/kit/splitting.h"
#include "support/fake_clock.h"

namespace millrace::kit {
namespace {

using ::testing::ElementsAre;
using testing::failure_of;
using testing::is_failure;

TEST(Json, WhatIsNotThereIsNothing) {
  JsonParser parser;
  const Json json = parser.parse(R"({"a":{"b":[1,"2"]},"n":null})");
  EXPECT_THAT(json["a"]["b"].texts(), ElementsAre("1", "2"));
  EXPECT_FALSE(json["n"] || json["x"]["y"] || json["a"]["b"]["c"]);
  for (const std::string& text :
       {std::string(), std::string("{} x"), std::string("\"\xff\""), std::string(5000, '[')}) {
    EXPECT_FALSE(parser.parse(text));
  }
}

TEST(Json, WrittenTextReadsBackUnchanged) {
  EXPECT_TRUE(rc::check([] {
    const auto text = *rc::gen::container<std::string>(rc::gen::inRange<char>(0, 127));
    JsonParser parser;
    RC_ASSERT(parser.parse(to_json(std::vector{text, text})).texts() == std::vector({text, text}));
  }));
}

TEST(RowDecoder, GivesEveryKindOfValueAsText) {
  RowDecoder decoder({{.path = {"id"}},
                      {.path = {"rate"}},
                      {.path = {"on"}},
                      {.path = {"inner"}},
                      {.path = {"inner", "name"}},
                      {.path = {"cents"}, .shift = -2},
                      {.path = {"gone"}, .absent = "0"}});
  JsonParser parser;
  const Json row = parser.parse(
      R"({"cents":5,"id":9007199254740993,"rate":0.1,"on":true,"inner":{"name":"\u00fc"},"gone":null,"more":1})");
  EXPECT_THAT(decoder.decode(row), ElementsAre("9007199254740993", "0.1", "true", R"({"name":"ü"})", "ü", "0.05", "0"));
  const Cell null;
  EXPECT_THAT(decoder.decode(parser.parse("{}")), ElementsAre(null, null, null, null, null, null, "0"));
}

TEST(RowDecoder, RefusesAListOfAnotherShape) {
  const EntryPick pick{.tag_key = "type", .tag = "a", .member = "value", .adds_up = true};
  RowDecoder decoder({{.name = "list.a", .path = {"list"}, .pick = pick, .absent = "0"}});
  JsonParser parser;
  for (const char* row : {R"({"list":"3"})", R"({"list":[3]})", R"({"list":[{"value":"3"}]})",
                          R"({"list":[{"type":"a","value":"1"},{"type":"a","value":"many"}]})"}) {
    EXPECT_THAT(failure_of([&] { decoder.decode(parser.parse(row)); }), is_failure(ErrorKind::bad_data, "`list"));
  }
}

TEST(PagingGuard, NoticesARepeatedCursorOrPageHoweverFarBack) {
  PagingGuard guard;
  JsonParser parser;
  for (const char* page : {"[1]", "[2]", "[]", "[]"}) guard.check_page(parser.parse(page).items());
  for (const char* cursor : {"a", "b"}) guard.check_cursor(cursor);
  EXPECT_THAT(failure_of([&] { guard.check_page(parser.parse("[1]").items()); }), is_failure(ErrorKind::bad_data));
  EXPECT_THAT(failure_of([&] { guard.check_cursor("a"); }), is_failure(ErrorKind::bad_data));
}

TEST(PagingGuard, EndsARunOfEmptyPages) {
  PagingGuard guard;
  for (int page = 0; page < 25; ++page) guard.check_page({});
  EXPECT_THAT(failure_of([&] { guard.check_page({}); }), is_failure(ErrorKind::bad_data, "empty pages"));
}

TEST(PageOverlap, DropsOnlyTheRowsThatAPageStartsWith) {
  PageOverlap overlap;
  std::string kept;
  for (const std::string_view page : {"aabc", "", "bcdc", "e"}) {
    overlap.start_page();
    for (const char& row : page) {
      if (!overlap.is_repeat(std::array{Cell(std::string_view(&row, 1))})) kept += row;
    }
  }
  EXPECT_EQ(kept, "aabcdce");
}

TEST(Halve, CoversTheRangeAndCutsOnlyBetweenPeriods) {
  EXPECT_TRUE(rc::check([] {
    const auto aggregation = static_cast<Aggregation>(*rc::gen::inRange(0, 3));
    const Day first = period_of(testing::day("2024-01-01") + Days(*rc::gen::inRange(0, 800)), aggregation).first;
    const DayRange days{.first = first, .last = first + Days(*rc::gen::inRange(0, 100))};
    RC_ASSERT(!halve(days, Aggregation::total));
    const auto halves = halve(days, aggregation);
    RC_ASSERT(halves.has_value() == (period_of(first, aggregation).last < days.last));
    if (!halves) return;
    const auto [early, late] = *halves;
    RC_ASSERT(!early.empty() && !late.empty() && early.size() + late.size() == days.size());
    RC_ASSERT(early.first == first && late.last == days.last && period_of(late.first, aggregation).first == late.first);
  }));
}

}  // namespace
}  // namespace millrace::kit
