#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sandbox/meta/insights/query.h"

namespace millrace::sandbox::meta {

// Writes a query's metrics as JSON members, each followed by a comma. Those with nothing to report are left out.
class MetricWriter {
 public:
  // The query must outlive it.
  MetricWriter(const InsightsQuery& query, bool uniform);

  void write(std::string& out, const Tally& tally) const;

 private:
  // Text that every row repeats is put together once.
  struct Entry {
    Action action;
    std::string opening;
    int side = 0;  // With more action breakdowns, a type has two entries that share its amount: 1 and 2.
  };
  struct Column {
    const Metric* metric;
    std::string opening;
    std::vector<Entry> entries;
  };

  [[nodiscard]] std::vector<Entry> entries_of(const Metric& metric, bool uniform) const;
  bool write_entry(std::string& out, const Metric& metric, const Entry& entry, const Tally& tally) const;
  void write_list(std::string& out, const Column& column, const Tally& tally) const;

  const InsightsQuery& query_;
  std::vector<Column> columns_;
  std::vector<std::pair<std::string, Window>> keys_;  // Of an entry: `value`, then the windows.
};

}  // namespace millrace::sandbox::meta
