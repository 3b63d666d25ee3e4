#pragma once

#include <sys/types.h>

#include <string>

#include "support/temp_dir.h"

namespace millrace::testing {

// A real server on loopback, as postgres_server.sh describes it. It ends with this object, or with this process.
class PostgresServer {
 public:
  PostgresServer();
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;
  ~PostgresServer();

  // Ends every server process at once, with no checkpoint and no goodbye.
  void crash() { ask("crash\n"); }
  void start() { ask("start\n"); }

  [[nodiscard]] std::string url(const std::string& role = "loader", const std::string& database = "warehouse") const;
  [[nodiscard]] const std::string& port() const { return port_; }
  [[nodiscard]] const std::string& password() const { return password_; }

  TempDir folder;  // Holds `data` and `log`.

 private:
  void ask(std::string_view line);

  pid_t script_ = 0;
  int socket_ = -1;
  std::string port_;
  std::string password_;
};

}  // namespace millrace::testing
