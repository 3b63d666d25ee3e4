#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace millrace {

// An exact amount: NUMERIC(38, 9), which every warehouse has.
struct Decimal {
  static constexpr int kPrecision = 38;
  static constexpr int kScale = 9;
  static constexpr std::size_t kMaxTextSize = kPrecision + 3;

  __int128 billionths = 0;

  Decimal& operator+=(Decimal other) {
    billionths += other.billionths;
    return *this;
  }
  auto operator<=>(const Decimal&) const = default;
};

// Reads "-12.5" or "1.2e-3", times 10^shift (-2 turns cents into units). Digits past the ninth decimal are rounded
// half away from zero. Empty if the text is no number or does not fit.
std::optional<Decimal> parse_decimal(std::string_view text, int shift = 0);

// The shortest exact form, with no exponent: "12.5", "3", "-0.01". Writes at most kMaxTextSize bytes; returns the end.
char* write_text(char* out, Decimal amount);
std::string to_text(Decimal amount);

}  // namespace millrace
