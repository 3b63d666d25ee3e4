#include "base/decimal.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "base/text.h"

namespace millrace {
namespace {

using Magnitude = unsigned __int128;

constexpr auto kPowersOfTen = [] {
  std::array<Magnitude, Decimal::kPrecision + 1> powers{1};
  for (std::size_t index = 1; index < powers.size(); ++index) powers.at(index) = powers.at(index - 1) * 10;
  return powers;
}();
constexpr std::uint32_t kBillion = 1'000'000'000;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

std::string_view take_digits(std::string_view& text) {
  const auto digits = text.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin()));
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, char letter) {
  const bool found = text.starts_with(letter);
  if (found) text.remove_prefix(1);
  return found;
}

// The first `kept` digits of whole and fraction, as one number: padded with zeros, or rounded at the next digit.
std::optional<Magnitude> leading_digits(std::string_view whole, std::string_view fraction, std::ptrdiff_t kept) {
  Magnitude value = 0;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (kept <= 0) return value + (kept == 0 && digit >= '5' ? 1 : 0);
      if (value >= kPowersOfTen[Decimal::kPrecision - 1]) return std::nullopt;
      value = (value * 10) + static_cast<unsigned>(digit - '0');
      --kept;
    }
  }
  if (value == 0) return value;
  if (kept > Decimal::kPrecision || value >= kPowersOfTen.at(Decimal::kPrecision - kept)) return std::nullopt;
  return value * kPowersOfTen.at(kept);
}

template <typename Unsigned>
char* write_magnitude(char* out, Unsigned billionths) {
  out = std::to_chars(out, out + Decimal::kPrecision - Decimal::kScale, billionths / kBillion).ptr;
  const auto fraction = static_cast<std::uint32_t>(billionths % kBillion);
  if (fraction == 0) return out;
  // The added billion pads the fraction with zeros, and its leading 1 makes room for the point.
  char* end = std::to_chars(out, out + Decimal::kScale + 1, fraction + kBillion).ptr;
  *out = '.';
  while (*(end - 1) == '0') --end;
  return end;
}

}  // namespace

std::optional<Decimal> parse_decimal(std::string_view text, int shift) {
  const bool negative = take(text, '-');
  const auto whole = take_digits(text);
  const auto fraction = take(text, '.') ? take_digits(text) : std::string_view();
  if (whole.empty() && fraction.empty()) return std::nullopt;
  if (take(text, 'e') || take(text, 'E')) {
    take(text, '+');
    const auto exponent = parse_number<std::int16_t>(text);
    if (!exponent) return std::nullopt;
    shift += *exponent;
  } else if (!text.empty()) {
    return std::nullopt;
  }
  const auto magnitude = leading_digits(whole, fraction, std::ssize(whole) + shift + Decimal::kScale);
  if (!magnitude || *magnitude >= kPowersOfTen.back()) return std::nullopt;
  const auto billionths = static_cast<__int128>(*magnitude);
  return Decimal{negative ? -billionths : billionths};
}

char* write_text(char* out, Decimal amount) {
  if (amount.billionths < 0) *out++ = '-';
  const auto magnitude = static_cast<Magnitude>(amount.billionths < 0 ? -amount.billionths : amount.billionths);
  // Dividing 128 bits is several times slower, and few amounts need them.
  if (magnitude <= UINT64_MAX) return write_magnitude(out, static_cast<std::uint64_t>(magnitude));
  return write_magnitude(out, magnitude);
}

std::string to_text(Decimal amount) {
  std::array<char, Decimal::kMaxTextSize> buffer{};
  return {buffer.data(), write_text(buffer.data(), amount)};
}

}  // namespace millrace
