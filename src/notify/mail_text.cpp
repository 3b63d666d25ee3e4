#include "notify/mail_text.h"

#include <openssl/evp.h>

#include <algorithm>
#include <vector>

#include "base/format.h"

namespace millrace::notify {
namespace {

constexpr std::string_view kLineBreak = "\r\n";
constexpr std::size_t kLongestLine = 998;
constexpr std::size_t kBytesPerBase64Line = 57;
// With `Subject: ` and its own brackets, an encoded word then fits in the 76 characters that RFC 2047 allows a line.
constexpr std::size_t kBytesPerEncodedWord = 39;

bool is_plain_line(std::string_view text) {
  return text.size() <= kLongestLine &&
         std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

// Not the URL-safe kind that the rest of Millrace uses.
std::string mime_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return text;
}

bool continues_a_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::string subject_header(const std::string& title) {
  const std::string subject = "[Millrace] " + printable(title);
  // A reader would decode what looks like an encoded word.
  if (is_plain_line("Subject: " + subject) && !subject.contains("=?")) return "Subject: " + subject;
  std::vector<std::string> words;
  for (std::string_view rest = subject; !rest.empty();) {
    std::size_t size = std::min(rest.size(), kBytesPerEncodedWord);
    while (size < rest.size() && continues_a_character(rest[size])) --size;
    words.push_back(formatted("=?UTF-8?B?{}?=", mime_base64(rest.substr(0, size))));
    rest.remove_prefix(size);
  }
  return "Subject: " + join(words, "\r\n ");
}

std::vector<std::string> base64_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < text.size(); at += kBytesPerBase64Line)
    lines.push_back(mime_base64(text.substr(at, kBytesPerBase64Line)));
  return lines;
}

}  // namespace

std::string mail_text(const Sending& sending) {
  const Message& message = sending.message;
  std::vector<std::string> body{printable(message.title)};
  body.append_range(detail_lines(message));
  if (!sending.link.empty()) body.push_back(sending.link);
  const bool is_plain = std::ranges::all_of(body, is_plain_line);
  if (!is_plain) body = base64_lines(join(body, kLineBreak).append(kLineBreak));

  const std::string from = setting(sending.channel, "from");
  std::vector<std::string> lines{
      formatted("Date: {:%a, %d %b %Y %T} +0000", std::chrono::floor<std::chrono::seconds>(message.at)),
      formatted("From: Millrace <{}>", from),
      "To: " + join(sending.channel.at("to"), ",\r\n "),
      subject_header(message.title),
      formatted("Message-ID: <{}{}>", message.id, from.substr(from.rfind('@'))),
      "Auto-Submitted: auto-generated",
      formatted("X-Millrace-Event: {}", message.event_name()),
      "MIME-Version: 1.0",
      "Content-Type: text/plain; charset=UTF-8",
      formatted("Content-Transfer-Encoding: {}", is_plain ? "7bit" : "base64"),
      ""};
  lines.append_range(body);
  return join(lines, kLineBreak).append(kLineBreak);
}

}  // namespace millrace::notify
