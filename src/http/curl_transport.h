#pragma once

#include <chrono>
#include <cstddef>
#include <memory>

#include "http/transport.h"

namespace millrace::http {

struct TransportLimits {
  std::size_t max_reply_bytes = std::size_t{32} << 20U;  // After decompression.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(20);
  std::chrono::milliseconds reply_timeout = std::chrono::minutes(3);  // For the whole exchange.
};

// Real HTTP. It keeps connections open, verifies TLS, follows no redirect, and uses no proxy for loopback.
class CurlTransport final : public Transport {
 public:
  explicit CurlTransport(TransportLimits limits = {});
  CurlTransport(const CurlTransport&) = delete;
  CurlTransport& operator=(const CurlTransport&) = delete;
  ~CurlTransport() override;

  void send(const Request& request, Response& response, const std::stop_token& stop) override;

 private:
  struct Sessions;

  TransportLimits limits_;
  std::unique_ptr<Sessions> sessions_;
};

}  // namespace millrace::http
