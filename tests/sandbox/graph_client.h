#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "sandbox/kit/http_message.h"
#include "sandbox/meta/meta_sandbox.h"
#include "support/fake_clock.h"

namespace millrace::sandbox {

using nlohmann::json;
using testing::day;

struct Answer {
  int status = 0;  // 0 if no whole reply arrived.
  TextMap headers;
  std::string text;

  [[nodiscard]] json body() const { return json::parse(text); }
  [[nodiscard]] json header(const std::string& name) const { return json::parse(headers.at(name)); }
  // "100" or "100/33"; "none" if it is no error.
  [[nodiscard]] std::string error() const;
};

// One kept-alive connection.
class GraphClient {
 public:
  explicit GraphClient(const std::string& url, const std::string& bearer = {});
  GraphClient(const GraphClient&) = delete;
  GraphClient& operator=(const GraphClient&) = delete;
  ~GraphClient();

  // A path with no leading slash gets the version before it.
  Answer get(const std::string& path, const TextMap& params = {});
  Answer post(const std::string& path, const TextMap& form = {});
  Answer send(const std::string& method, const std::string& path, const TextMap& headers, const std::string& body);
  // Follows the cursors for as long as there is a `next`.
  std::vector<json> rows(const std::string& path, TextMap params = {});

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
};

std::string time_range(std::string_view since, std::string_view until);
// A `filtering` parameter of one clause.
std::string filtering(const std::string& field, const std::string& op, const json& value);

// In hundredths; 0 if absent. For an action list, the sum over the entries of one type.
std::int64_t hundredths(const json& row, const std::string& field, const std::string& action_type = {},
                        const std::string& key = "value");

inline const std::string kShop = "4810273655";
inline const std::string kShopInsights = "act_4810273655/insights";
inline const std::string kUniformInsights = "act_1001/insights";

// At 10:00 on 16 March in New York.
class SandboxTest : public ::testing::Test {
 public:
  explicit SandboxTest(const MetaOptions& options = {}) : sandbox(options, clock) {}

  testing::FakeClock clock{"2026-03-16T14:00:00Z"};
  MetaSandbox sandbox;
  GraphClient client{sandbox.url(), sandbox.token()};
};

}  // namespace millrace::sandbox
