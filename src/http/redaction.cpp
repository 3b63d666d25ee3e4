#include "http/redaction.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/text.h"
#include "http/encoding.h"

namespace millrace::http {
namespace {

constexpr std::string_view kMark = "[redacted]";
constexpr std::size_t kLongestText = 8192;
constexpr std::size_t kTellingPiece = 12;
constexpr std::size_t kShortestScrubbed = 16;

// As it is, in a URL, and in JSON that escapes slashes.
std::array<std::string, 3> spellings(const std::string& secret) {
  return {secret, percent_encode(secret), join(split(secret, '/'), "\\/")};
}

// Every page of every sync is searched, and `memmem` is several times as fast as `find`.
std::size_t position_of(std::string_view sought, std::string_view text) {
  const void* found = memmem(text.data(), text.size(), sought.data(), sought.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

void replace_all(std::string& body, std::string_view secret) {
  std::string kept;
  std::string_view rest = body;
  for (auto at = position_of(secret, rest); at != std::string_view::npos; at = position_of(secret, rest)) {
    kept.append(rest.substr(0, at)).append(kMark);
    rest.remove_prefix(at + secret.size());
  }
  if (!kept.empty()) body = kept.append(rest);
}

void mark_pieces(std::string_view text, std::string_view secret, std::vector<bool>& hidden) {
  const std::size_t length = std::min(secret.size(), kTellingPiece);
  for (std::size_t at = 0; length > 0 && at + length <= text.size(); ++at) {
    if (secret.contains(text.substr(at, length))) std::fill_n(hidden.begin() + static_cast<long>(at), length, true);
  }
}

}  // namespace

std::string redact(std::string_view text, const std::vector<std::string>& secrets) {
  // A secret that the cut would halve is still recognised by the part beyond it.
  text = text.substr(0, kLongestText + kTellingPiece);
  std::vector<bool> hidden(text.size());
  for (const std::string& secret : secrets) {
    for (const std::string& spelling : spellings(secret)) mark_pieces(text, spelling, hidden);
  }
  std::string safe;
  for (std::size_t at = 0; at < std::min(text.size(), kLongestText); ++at) {
    if (!hidden[at]) {
      safe += text[at];
    } else if (at == 0 || !hidden[at - 1]) {
      safe += kMark;
    }
  }
  return safe;
}

void scrub(std::string& body, const std::vector<std::string>& secrets) {
  for (const std::string& secret : secrets) {
    if (secret.size() < kShortestScrubbed) continue;
    replace_all(body, secret);
    for (const std::string& spelling : spellings(secret)) {
      if (spelling != secret) replace_all(body, spelling);
    }
  }
}

}  // namespace millrace::http
