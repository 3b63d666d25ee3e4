#pragma once

#include <cstdint>
#include <string_view>

namespace millrace::sandbox {

// Repeatable random numbers that cost nothing to seed (SplitMix64), so that data can be computed instead of stored.
class Dice {
 public:
  explicit Dice(std::uint64_t seed = 0) : state_(seed) {}

  // Independent dice for one subject, such as an ad or a day.
  [[nodiscard]] Dice of(std::uint64_t subject) const { return Dice(Dice(state_ ^ Dice(subject).next()).next()); }

  [[nodiscard]] Dice of(std::string_view subject) const {
    auto dice = *this;
    for (const char letter : subject) dice = dice.of(static_cast<unsigned char>(letter));
    return dice;
  }

  // Both ends are included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(next() % static_cast<std::uint64_t>(high - low + 1));
  }

  std::uint64_t next() {
    state_ += 0x9e3779b97f4a7c15U;
    auto bits = (state_ ^ (state_ >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

 private:
  std::uint64_t state_;
};

}  // namespace millrace::sandbox
