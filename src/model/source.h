#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/dates.h"
#include "base/diagnostic.h"
#include "model/query.h"

namespace millrace {

struct Account {
  std::string id;  // Canonical: see Platform::canonical_account_id.
  std::string name;
  std::string currency;
  std::string timezone;  // An IANA name, or empty if the platform has none.
  std::string status;    // In words, for people: "active", "closed".
};

// A value as text that `parse_value` reads, or NULL.
using Cell = std::optional<std::string_view>;

// Takes the answer to one read, on the reading thread. Whatever it throws must pass through the source untouched.
class RowSink {
 public:
  virtual ~RowSink() = default;

  // One cell per entry of the query's `fields`, then of its `filter_fields`. The text is copied before this returns.
  virtual void add_row(std::span<const Cell> cells) = 0;

  // To read part of the answer again, a source takes a mark before it and rewinds: what came since is forgotten.
  virtual std::size_t mark() = 0;
  virtual void rewind(std::size_t mark) = 0;

  // Tells the user that the platform sampled, capped or withheld something. Repeats are shown once.
  virtual void report(Diagnostic diagnostic) = 0;
  // The platform says that these days are not final, so they stay unsettled.
  virtual void mark_provisional(DayRange days) = 0;
  // Called for each request sent, repeats included.
  virtual void count_api_call() = 0;
};

struct ReadRequest {
  const Query& query;
  const Account& account;
  // Set if the query takes days. It starts on a period's first day, and ends on a period's last day or today.
  std::optional<DayRange> days;
  std::stop_token stop;
};

// One connection to a platform. It knows nothing of modes, state or warehouses.
// Every method may be called from many short-lived threads at once. Failures are thrown as Error, classified by kind,
// after the HTTP layer has done what retrying it can.
class Source {
 public:
  virtual ~Source() = default;

  virtual std::vector<Account> list_accounts(const std::stop_token& stop) = 0;

  // Returning normally promises that the sink holds the whole answer, each row once.
  virtual void read(const ReadRequest& request, RowSink& sink) = 0;

  // How many requests may be in flight at once.
  [[nodiscard]] virtual int concurrency() const = 0;
  // Whether a read of this account would now wait for quota. Cheap, so that schedulers can prefer other accounts.
  [[nodiscard]] virtual bool is_blocked(const std::string& account_id) const = 0;
};

}  // namespace millrace
