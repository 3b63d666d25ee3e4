#pragma once

#include <string>
#include <string_view>

#include "api/http/message.h"

namespace millrace::testing {

struct RawAnswer {
  int status = 0;       // 0 if none came.
  api::Fields headers;  // Names are in lower case.
  std::string body;

  [[nodiscard]] std::string header(std::string_view name) const { return std::string(api::first_of(headers, name)); }
};

// A connection to a port on loopback that sends exactly the bytes given, as no HTTP library would.
class Wire {
 public:
  explicit Wire(int port);
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  ~Wire();

  void send(std::string_view bytes) const;
  // Reads until the text has come or the server hangs up. Gives all that has come so far.
  const std::string& read_until(std::string_view text);
  // Reads until the server hangs up.
  RawAnswer answer();

 private:
  bool read_more();

  int socket_;
  std::string received_;
};

}  // namespace millrace::testing
