#pragma once

#include <expected>
#include <functional>
#include <span>
#include <stop_token>
#include <string>

#include "http/client.h"
#include "http/pool.h"
#include "model/platform.h"
#include "sources/kit/json.h"

namespace millrace::meta_ads {

// On whose behalf requests are sent.
struct Caller {
  std::string account;
  std::stop_token stop;
  RowSink* sink = nullptr;  // Hears of calls and warnings.
};

// Done, or the Error of a request that was too large or never finished, which a smaller one may get round.
// Every other failure is thrown.
using Outcome = std::expected<void, Error>;

// What to do about a page that is too large.
enum class LargePage : std::uint8_t { give_up, shrink };

// The Graph API as one connection sees it. Paths are relative to the version. Thread-safe.
class GraphApi {
 public:
  using OnRows = std::function<void(std::span<const kit::Json>)>;
  using OnObject = std::function<void(kit::Json)>;

  GraphApi(const Settings& settings, const SourceContext& context);

  // Hands over each page of a list. What it hands over is valid only during the call.
  Outcome read_list(const Caller& caller, const std::string& path, const http::Pairs& parameters, LargePage large_page,
                    const OnRows& on_rows);
  // Hands over a reply that has the member `key`.
  Outcome read_object(const Caller& caller, http::Request request, std::string_view key, const OnObject& on_object);

  [[nodiscard]] const http::Client& client() const { return client_; }
  http::Client& client() { return client_; }
  [[nodiscard]] int concurrency() const { return concurrency_; }

 private:
  Outcome fetch(const Caller& caller, http::Request request, const std::function<bool(kit::Json)>& is_answer,
                const OnObject& on_answer);
  void report_version_warning(const http::Response& response, RowSink& sink) const;

  std::string root_;
  int concurrency_;
  http::Client client_;
  http::Pool<http::Response> responses_;
  http::Pool<kit::JsonParser> parsers_;
};

// For a request that cannot be made smaller.
inline void require(const Outcome& outcome) {
  if (!outcome) throw Error(outcome.error());
}

}  // namespace millrace::meta_ads
