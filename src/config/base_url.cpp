#include "config/base_url.h"

#include <curl/curl.h>

#include <memory>
#include <optional>

#include "base/error.h"
#include "base/loopback.h"
#include "base/text.h"

namespace millrace::config {
namespace {

std::optional<std::string> part_of(const CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, CURLU_NO_DEFAULT_PORT) != CURLUE_OK) return std::nullopt;
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
  return text;
}

[[noreturn]] void refuse(const std::string& cause, const std::string& fix) {
  throw Error(ErrorKind::definition, cause, fix);
}

}  // namespace

std::string parse_base_url(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  const bool parsed = !text.contains('\0') && curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0) == CURLUE_OK;
  const auto part = [&](CURLUPart which) { return part_of(url.get(), which); };
  const std::string scheme = part(CURLUPART_SCHEME).value_or("");
  if (!parsed || (scheme != "https" && scheme != "http")) {
    refuse("is not a web address", "write `https://host` or `https://host:port`");
  }
  if (part(CURLUPART_USER) || part(CURLUPART_PASSWORD)) {
    refuse("holds a user name or password", "remove everything from `//` to `@`");
  }
  if (part(CURLUPART_PATH) != "/" || part(CURLUPART_QUERY) || part(CURLUPART_FRAGMENT) || part(CURLUPART_ZONEID)) {
    refuse("holds more than a scheme, host and port", "remove the path, query or fragment");
  }
  const std::string host = to_lower(part(CURLUPART_HOST).value_or(""));
  if (scheme == "http" && !is_loopback(host)) {
    refuse("would send credentials unencrypted", "use https; plain http is for localhost, 127.0.0.1 and [::1] only");
  }
  const auto port = part(CURLUPART_PORT);
  return scheme + "://" + host + (port ? ":" + *port : "");
}

}  // namespace millrace::config
