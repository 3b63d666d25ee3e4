#include "destinations/postgres/session.h"

#include <fcntl.h>
#include <libpq-fe.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"

namespace millrace::postgres {
namespace {

constexpr int kStopCheckMilliseconds = 100;
constexpr int kOldestMajorVersion = 14;

std::string_view text_or_empty(const char* text) {
  return text == nullptr ? "" : text;
}

Failure failure_of(const PGresult* result, const PGconn* connection) {
  const auto field = [&](int code) { return std::string(text_or_empty(PQresultErrorField(result, code))); };
  if (field(PG_DIAG_SQLSTATE).empty()) {
    return {.state = "08006",
            .message = "the connection was lost: " + connection_failure(PQerrorMessage(connection)).message};
  }
  const std::string detail = field(PG_DIAG_MESSAGE_DETAIL);
  return {.state = field(PG_DIAG_SQLSTATE),
          .message = field(PG_DIAG_MESSAGE_PRIMARY) + (detail.empty() ? "" : formatted(" ({})", detail)),
          .hint = field(PG_DIAG_MESSAGE_HINT)};
}

}  // namespace

Session::HangUp::HangUp(int socket) : socket_(::fcntl(socket, F_DUPFD_CLOEXEC, 0)) {}

Session::HangUp::~HangUp() {
  ::close(socket_);
}

void Session::HangUp::operator()() const {
  ::shutdown(socket_, SHUT_RDWR);
}

Session::Session(Address address, std::stop_token stop)
    : address_(std::move(address)),
      stop_(std::move(stop)),
      connection_(PQconnectStart(address_.connection_string.c_str()), PQfinish),
      cancel_(nullptr, PQcancelFinish) {
  PQsetErrorVerbosity(connection_.get(), PQERRORS_VERBOSE);
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
  connect();
  cancel_.reset(PQcancelCreate(connection_.get()));
  on_stop_.emplace(stop_, PQsocket(connection_.get()));

  if (PQserverVersion(connection_.get()) / 10'000 < kOldestMajorVersion) {
    throw Error(ErrorKind::definition, formatted("PostgreSQL at {} is too old", address_.server),
                formatted("upgrade it to version {} or later", kOldestMajorVersion));
  }
  // It decides how text is parsed, so it cannot travel with the statements that rely on it.
  if (text_or_empty(PQparameterStatus(connection_.get(), "standard_conforming_strings")) != "on") {
    run("SET standard_conforming_strings = on");
  }
}

// Step by step, as the blocking call can neither be stopped nor be made to tell a SQLSTATE.
void Session::connect() {
  PGconn* connection = connection_.get();
  const auto deadline = std::chrono::steady_clock::now() + address_.connect_timeout;
  auto step = PQstatus(connection) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
  while (step != PGRES_POLLING_OK) {
    throw_if_stopped(stop_);
    if (step == PGRES_POLLING_FAILED) fail(connection_failure(PQerrorMessage(connection)));
    pollfd socket{PQsocket(connection), static_cast<short>(step == PGRES_POLLING_READING ? POLLIN : POLLOUT), 0};
    if (::poll(&socket, 1, kStopCheckMilliseconds) > 0) {
      step = PQconnectPoll(connection);
    } else if (std::chrono::steady_clock::now() >= deadline) {
      fail({.message = formatted("no answer within {}", address_.connect_timeout)});
    }
  }
}

void Session::fail(Failure failure) {
  failure_ = std::move(failure);
  // A server does not notice a closed socket while it works on a statement.
  if (stop_.stop_requested() && cancel_) PQcancelBlocking(std::exchange(cancel_, {nullptr, PQcancelFinish}).get());
  throw_if_stopped(stop_);
  throw translate(failure_, address_, std::string(text_or_empty(PQuser(connection_.get()))));
}

Result Session::checked(pg_result* given) {
  Result result(given, PQclear);
  const ExecStatusType status = PQresultStatus(given);
  copying_ = status == PGRES_COPY_IN;
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && !copying_) fail(failure_of(given, connection_.get()));
  failure_ = {};
  return result;
}

Result Session::run(const std::string& statements) {
  return checked(PQexec(connection_.get(), statements.c_str()));
}

Result Session::run_one(const std::string& statement) {
  return checked(PQexecParams(connection_.get(), statement.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0));
}

void Session::send(std::string_view bytes) {
  // libpq goes on taking bytes after a write has failed, and reports that only at the end.
  if (stop_.stop_requested()) fail({});
  if (PQputCopyData(connection_.get(), bytes.data(), static_cast<int>(bytes.size())) != 1) {
    fail(failure_of(nullptr, connection_.get()));
  }
}

std::int64_t Session::finish_copy() {
  PQputCopyEnd(connection_.get(), nullptr);
  const Result result = checked(PQgetResult(connection_.get()));
  return parse_number<std::int64_t>(PQcmdTuples(result.get())).value_or(0);
}

void Session::roll_back() {
  if (std::exchange(copying_, false)) PQputCopyEnd(connection_.get(), "the load was abandoned");
  PQclear(PQexec(connection_.get(), "ROLLBACK"));
}

}  // namespace millrace::postgres
