#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/error.h"
#include "http/pacer.h"

namespace millrace::http {

enum class QuotaScope : std::uint8_t { account, connection };

// The fix for credentials that are no good. The client puts their `remedy` in its place, if they have one.
inline constexpr const char* kReplaceCredentials = "give the connection new ones";

// Why a reply is no answer. The kind decides what follows: `throttled` waits, `transient` is retried, the rest fail.
struct Refusal {
  ErrorKind kind = ErrorKind::transient;
  std::string cause;
  std::string fix;
  std::string said;                        // The server's own words, whole: the client redacts and shortens them.
  QuotaScope scope = QuotaScope::account;  // Who has to wait, if anybody does.
  bool timed_out = false;                  // If every try ends so, the request counts as too large.
};

// What a connector makes of a reply.
struct Verdict {
  std::optional<Refusal> refusal;
  Usage usage;
  Duration wait{};  // As the platform states it in its own way. The client reads Retry-After itself.
};

// For a reply that is not the expected answer and explains itself no further. A 2xx status counts as a broken body.
Refusal refusal_by_status(int status);

}  // namespace millrace::http
