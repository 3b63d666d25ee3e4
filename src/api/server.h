#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "api/log.h"
#include "app/workspace.h"

namespace millrace::api {

struct Address {
  std::string host = "127.0.0.1";
  int port = 8700;  // 0 takes a free one.
};

// A workspace's scheduler and REST API, running from construction to destruction.
class Server {
 public:
  // Throws Error(conflict) if the workspace has a server or the port is taken.
  Server(const std::filesystem::path& folder, const app::Services& services, const Address& address, Log::Sink log);
  // Interrupts the runs, which the next server carries on, and waits for them and for the requests.
  ~Server();

  [[nodiscard]] int port() const;
  // Where this machine reaches it.
  [[nodiscard]] const std::string& url() const;
  // Empty if a password had been set.
  [[nodiscard]] const std::string& setup_link() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Forgets the password and ends all sessions. Gives the link that sets a new one, whether or not a server runs.
std::string reset_password(app::Workspace& workspace);

}  // namespace millrace::api
