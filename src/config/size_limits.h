#pragma once

#include <cstddef>

// docs/definitions.md states these.
namespace millrace::config {

inline constexpr std::size_t kLargestFile = std::size_t{1024} * 1024;
inline constexpr std::size_t kDeepestNesting = 32;
// These two count what an alias stands for each time it is used.
inline constexpr std::size_t kMostValues = 200'000;
inline constexpr std::size_t kMostTextBytes = 8 * kLargestFile;
// Each transfer, and each account with options of its own, has a copy of its tables.
inline constexpr std::size_t kMostTableBytes = 64 * kLargestFile;
inline constexpr std::size_t kMostMistakes = 500;
inline constexpr std::size_t kLongestEntryName = 200;
inline constexpr int kLongestRefreshWindow = 3650;

}  // namespace millrace::config
