#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "destinations/postgres/errors.h"

struct pg_cancel_conn;
struct pg_conn;
struct pg_result;

namespace millrace::postgres {

using Result = std::unique_ptr<pg_result, void (*)(pg_result*)>;

// Owns a libpq connection. Failures are thrown as Error. A stop ends any call at once, and the session with it.
class Session {
 public:
  Session(Address address, std::stop_token stop);

  // Gives the result of the last statement. After `COPY ... FROM STDIN`, call `send` and then `finish_copy`.
  Result run(const std::string& statements);
  // The server refuses text that holds more than one statement.
  Result run_one(const std::string& statement);
  void send(std::string_view bytes);
  // Returns how many rows the server took.
  std::int64_t finish_copy();
  // Ends a copy and a transaction, if there are any. It does not fail: the server rolls back for a session that is
  // lost.
  void roll_back();

  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] const Failure& last_failure() const { return failure_; }
  [[noreturn]] void fail(Failure failure);

 private:
  // Shuts the socket when called. It has a descriptor of its own, since libpq may close the first at any time.
  class HangUp {
   public:
    explicit HangUp(int socket);
    HangUp(const HangUp&) = delete;
    HangUp& operator=(const HangUp&) = delete;
    ~HangUp();
    void operator()() const;

   private:
    int socket_;
  };

  void connect();
  Result checked(pg_result* given);

  Address address_;
  std::stop_token stop_;
  Failure failure_;
  bool copying_ = false;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::unique_ptr<pg_cancel_conn, void (*)(pg_cancel_conn*)> cancel_;
  std::optional<std::stop_callback<HangUp>> on_stop_;
};

}  // namespace millrace::postgres
