#pragma once

#include <chrono>
#include <cstddef>

// docs/server.md states these.
namespace millrace::api {

inline constexpr std::size_t kLargestBody = std::size_t{1} << 20U;
inline constexpr int kDeepestJson = 32;
inline constexpr int kMostJsonValues = 20'000;

inline constexpr auto kIdleConnectionTime = std::chrono::seconds(5);
inline constexpr auto kRequestTime = std::chrono::seconds(10);

// Streams and slow calls take at most half of the threads, so that the rest is always answered.
inline constexpr int kThreads = 64;
inline constexpr int kMostStreams = 16;
inline constexpr int kMostSlowCalls = 16;
inline constexpr int kMostWaitingConnections = 256;

inline constexpr auto kSlowCallTime = std::chrono::seconds(120);
inline constexpr auto kStreamTime = std::chrono::minutes(10);

inline constexpr int kUsualPage = 50;
inline constexpr int kLargestPage = 1000;
inline constexpr std::size_t kMostSearchWords = 20;

// Less than a sync waits for a DuckDB file.
inline constexpr auto kQueryTime = std::chrono::seconds(20);
inline constexpr int kUsualQueryRows = 1000;
inline constexpr int kMostQueryRows = 100'000;
inline constexpr std::size_t kMostQueryBytes = std::size_t{16} << 20U;

}  // namespace millrace::api
