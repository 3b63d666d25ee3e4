#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "api/server.h"
#include "app/passes.h"
#include "contract.h"
#include "harness/matchers.h"

namespace millrace::testing {

using Headers = std::map<std::string, std::string>;

struct Answer : RawAnswer {
  Json json;  // Null if the body is something else.
};

void PrintTo(const Answer& answer, std::ostream* out);

inline auto has_status(int status) {
  return ::testing::Field(&Answer::status, status);
}
inline auto holds(const std::string& text) {
  return ::testing::Field(&Answer::body, HasSubstr(text));
}
inline auto refused(int status, const std::string& code) {
  return AllOf(has_status(status), holds(R"("code":")" + code + '"'));
}

// Calls a server on loopback, and fails the test for any reply that the OpenAPI document does not allow.
struct Client {
  // A target with no slash in front is under /api/v1/. A header with an empty value is left out.
  [[nodiscard]] std::string request(const std::string& method, const std::string& target, const std::string& body = {},
                                    Headers more = {}) const;
  Answer call(const std::string& method, const std::string& target, const std::string& body = {},
              const Headers& more = {}) const;
  Answer send(const std::string& bytes) const;

  Answer get(const std::string& target) const { return call("GET", target); }
  Answer post(const std::string& target, const std::string& body = {}) const { return call("POST", target, body); }
  // Based on the file as it is now.
  Answer edit(const std::string& method, const std::string& entry, const std::string& body = {}) const;
  [[nodiscard]] Client with(const Headers& others) const { return {port, others, heard}; }

  // Waits until nothing is queued or running and the transfer has an ended run, and gives the last one in full.
  Json last_run(const std::string& transfer = "t") const;
  // The same, after queueing one.
  Json run(const std::string& action = "sync", const std::string& body = {}) const;

  int port = 0;
  Headers headers;
  std::shared_ptr<std::string> heard = std::make_shared<std::string>();  // Every reply, with its headers.
};

inline Headers bearing(const std::string& token) {
  return {{"Authorization", "Bearer " + token}};
}

Headers cookies_from(const Answer& answer);

// Polls, in real time. Throws if it takes minutes.
void eventually(const std::function<bool()>& condition);

// Holds back the sandbox's answers about a day until it is opened.
class Gate {
 public:
  Gate(sandbox::MetaSandbox& meta, std::string_view day_text);
  ~Gate() { open(); }

  void wait_for_arrival() const;
  void open() { state_->is_open = true; }

 private:
  struct State {
    std::atomic<bool> has_arrival = false;
    std::atomic<bool> is_open = false;
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

// A scene with the transfer `t` and, once started, a server in this process.
class Served : public ::testing::Test {
 protected:
  explicit Served(const std::string& app_secret = {});

  // The transfers are paused first, so that only what a test asks for runs.
  void start();
  void start_unpaused();
  void add_to_file(const std::string& yaml) {
    scene.folder.write("millrace.yaml", scene.folder.read("millrace.yaml") + yaml);
  }
  // Gives the connection these keys in place of its token.
  void set_credentials(const std::string& keys);
  app::Passes passes() { return {scene.folder.path() / ".millrace", scene.clock}; }
  [[nodiscard]] std::string setup_secret() const { return split(server->setup_link(), '#').at(1); }
  std::string log();

  Scene scene;
  std::map<std::string, std::string> environment;
  api::Address address{.port = 0};
  Client stranger;
  Client reader;
  Client admin;

 private:
  std::mutex log_mutex_;
  std::string log_;

 protected:
  std::unique_ptr<api::Server> server;
};

}  // namespace millrace::testing
