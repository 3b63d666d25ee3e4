#include "base/text.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/decimal.h"
#include "base/hashing.h"

namespace millrace {
namespace {

std::string reread(std::string_view text, int shift = 0) {
  const auto amount = parse_decimal(text, shift);
  return amount ? to_text(*amount) : "invalid";
}

TEST(Decimal, AmountsAreExact) {
  Decimal sum = parse_decimal("0.10").value();
  sum += parse_decimal("0.20").value();
  EXPECT_EQ(to_text(sum), "0.3");
  EXPECT_EQ(reread("1234567", -6), "1.234567");
  EXPECT_EQ(reread("-1.2e-3"), "-0.0012");
  EXPECT_EQ(reread("1E+2"), "100");
  EXPECT_EQ(reread("99999999999999999999999999999.999999999"), "99999999999999999999999999999.999999999");
}

TEST(Decimal, RoundsHalfAwayFromZeroAtNineDecimals) {
  EXPECT_EQ(reread("1.123456789012"), "1.123456789");
  EXPECT_EQ(reread("0.0000000005"), "0.000000001");
  EXPECT_EQ(reread("-0.0000000005"), "-0.000000001");
  EXPECT_EQ(reread("-0.0000000004"), "0");
  EXPECT_EQ(reread("9e-11"), "0");
}

TEST(Decimal, RefusesWhatIsNoNumberOrDoesNotFit) {
  for (const char* text : {"", "-", ".", "1,5", "1.2.3", "501;502", "1e", "NaN", " 1", "1e29", "1e999",
                           "99999999999999999999999999999.9999999995"}) {
    EXPECT_EQ(reread(text), "invalid") << text;
  }
}

RC_GTEST_PROP(Decimal, TextRoundTrips, (std::int64_t high, std::int32_t low)) {
  const Decimal amount{static_cast<__int128>(high) * low};
  RC_ASSERT(bool(parse_decimal(to_text(amount)) == amount));
}

TEST(Text, OutsideTextCannotControlATerminal) {
  EXPECT_EQ(printable("a\x1b[2Jb\n名\xff"), "a\\x1b[2Jb\\n名\\xff");
  EXPECT_EQ(excerpt("名前名前", 7), "名前...");
  EXPECT_EQ(display_width("名前é"), 5U);
}

TEST(Text, SuggestsTheClosestChoice) {
  EXPECT_EQ(suggest("spent", {"clicks", "spend"}), "did you mean `spend`?");
  EXPECT_EQ(suggest("zzz", {"clicks", "spend"}), "use one of: clicks, spend");
}

TEST(Text, CountsReadWell) {
  EXPECT_EQ(count_of(1, "row"), "1 row");
  EXPECT_EQ(count_of(1022000, "row"), "1,022,000 rows");
  EXPECT_EQ(with_thousands(-100), "-100");
}

TEST(Hashing, MatchesPublishedVectors) {
  Sha256 reused;
  reused.hex("something else");
  EXPECT_EQ(reused.hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(hmac_sha256_hex("Jefe", "what do ya want for nothing?"),
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}

}  // namespace
}  // namespace millrace
