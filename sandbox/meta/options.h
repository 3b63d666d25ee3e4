#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include "base/dates.h"

namespace millrace::sandbox {

enum class MetaShape : std::uint8_t {
  // Three shops (USD in New York, EUR in Madrid, JPY in Tokyo) with named campaigns, some of them seasonal.
  // The "Prospecting" campaigns each have an archived and a deleted ad that spend on every day.
  lifelike,
  // `accounts` x `ads` in UTC and USD. Every ad is active and has one row on every day up to today. Account ids
  // count up from 1001; a campaign has 20 ads and an ad set 5.
  uniform,
  // No accounts until some are added.
  empty,
};

struct MetaOptions {
  MetaShape shape = MetaShape::lifelike;
  std::uint64_t seed = 1;

  // For the uniform shape. Ads are per account. Campaign, ad set and ad names are each padded to `name_length` bytes.
  int accounts = 1;
  int ads = 10;
  std::size_t name_length = 0;

  // For generated figures. With both off, a day's figures never change by themselves.
  bool late_conversions = true;  // Day D's conversions keep arriving, and are final from the start of D + 27.
  bool intraday_growth = true;   // Today's figures grow until midnight.

  std::string token = "EAAsandboxToken0123456789";
  std::string app_id = "4242424242";
  std::string app_secret;  // If set, the app can log users in, and every call needs the matching `appsecret_proof`.

  int port = 0;                         // 0 takes a free one.
  std::chrono::milliseconds latency{};  // Real time, added to every reply.
  Duration job_duration{};              // Clock time that an async job takes.
  bool cache_replies = false;           // Keeps direct insights pages in memory while they are still right.
  bool log_requests = true;             // Calls are counted either way.
};

}  // namespace millrace::sandbox
