#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace millrace::testing {

// Serves one SMTP session on 127.0.0.1.
class MailServer {
 public:
  struct Options {
    std::filesystem::path certificate;  // With its key. Without one, STARTTLS is not offered.
    bool starts_with_tls = false;
    std::map<std::string, std::string> replies;  // By the start of a line, in place of the usual.
  };

  struct Session {
    std::vector<std::string> open_lines;  // Commands that came unencrypted.
    std::vector<std::string> commands;
    std::vector<std::string> data;  // As sent, with dots still doubled.
  };

  explicit MailServer(Options options);
  MailServer(const MailServer&) = delete;
  MailServer& operator=(const MailServer&) = delete;
  ~MailServer();

  [[nodiscard]] int port() const { return port_; }
  // Waits until the client has left.
  const Session& session();

 private:
  void serve();

  Options options_;
  Session session_;
  int listener_;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace millrace::testing
