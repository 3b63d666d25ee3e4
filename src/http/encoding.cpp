#include "http/encoding.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/text.h"

namespace millrace::http {
namespace {

// Blocks are stored, so one absurd header must not shut a connection for good.
constexpr std::chrono::duration<double> kLongestStatedWait = std::chrono::days(1);

}  // namespace

std::string percent_encode(std::string_view text) {
  if (text.empty()) return {};  // libcurl would read a length of 0 as "measure it".
  const std::unique_ptr<char, decltype(&curl_free)> escaped(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!escaped) throw std::bad_alloc();
  return escaped.get();
}

std::string percent_decode(std::string_view text) {
  if (text.empty()) return {};
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> plain(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  if (!plain) throw std::bad_alloc();
  return {plain.get(), static_cast<std::size_t>(size)};
}

std::string form_encode(const Pairs& parameters) {
  std::string form;
  for (const auto& [name, value] : parameters) {
    if (!form.empty()) form += '&';
    form += percent_encode(name) + '=' + percent_encode(value);
  }
  return form;
}

Duration stated_wait(double seconds) {
  const std::chrono::duration<double> wait(seconds > 0 ? seconds : 0);
  return std::chrono::ceil<Duration>(std::min(wait, kLongestStatedWait));
}

Duration retry_after(const Response& response, Instant now) {
  const std::string text(response.header("retry-after"));
  if (const auto seconds = parse_number<double>(text)) return stated_wait(*seconds);
  const auto date = static_cast<double>(curl_getdate(text.c_str(), nullptr));
  return stated_wait(date - std::chrono::duration<double>(now.time_since_epoch()).count());
}

}  // namespace millrace::http
