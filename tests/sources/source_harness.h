#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "../http/failure.h"
#include "base/decimal.h"
#include "http/curl_transport.h"
#include "http/memory_ledger.h"
#include "model/platform.h"
#include "support/fake_clock.h"

namespace millrace::testing {

// Cells as text, with "NULL" for NULL.
using Row = std::vector<std::string>;

// Keeps what a source hands over, and fails the test if a cell defies its field.
class RecordingSink final : public RowSink {
 public:
  explicit RecordingSink(const Query& query);

  void add_row(std::span<const Cell> cells) override;
  std::size_t mark() override { return rows.size(); }
  void rewind(std::size_t mark) override { rows.resize(mark); }
  void report(Diagnostic diagnostic) override { reports.push_back(std::move(diagnostic)); }
  void mark_provisional(DayRange /*days*/) override {}
  void count_api_call() override { ++api_calls; }

  [[nodiscard]] std::vector<std::string> column(std::string_view field) const;
  [[nodiscard]] std::string total(std::string_view field) const;
  [[nodiscard]] std::vector<Row> sorted_rows() const;

  std::vector<Row> rows;
  Diagnostics reports;
  int api_calls = 0;
  std::function<void()> after_row = [] {};

 private:
  std::vector<Field> fields_;
};

// All that a source needs around it, with time that passes only when it is waited for.
class SourceHarness {
 public:
  void connect(const Platform& platform, const Settings& settings);
  // A sandbox stops sooner if no connection to it is open.
  void disconnect();
  // Fails the test if the table has mistakes.
  [[nodiscard]] Query resolve(const TableDefinition& table) const;
  RecordingSink read(const TableDefinition& table, const Account& account, DayRange days);
  // As `failure_of`.
  std::string failure(const TableDefinition& table, const Account& account, DayRange days);

  FakeClock clock{"2026-03-16T12:00:00Z"};
  http::MemoryLedger ledger;
  std::stop_source stop;
  std::function<void(const std::string&)> on_announce = [](const std::string&) {};
  std::unique_ptr<Source> source;

 private:
  const Platform* platform_ = nullptr;
  std::unique_ptr<http::CurlTransport> transport_ = std::make_unique<http::CurlTransport>();
};

}  // namespace millrace::testing
