#pragma once

#include <map>
#include <set>
#include <string>

#include "sandbox/bigquery/sql/translator.h"

namespace millrace::sandbox::bigquery {

// What one statement reads, under on-demand pricing.
class Cost {
 public:
  explicit Cost(Session session) : session_(std::move(session)) {}

  // The columns that the SQL mentions, in the partitions that its filters leave.
  void add_reads(const Translator& translator);
  // A partition that DML rewrites counts in full.
  void add_rewrite(const Table& table, const std::string& partition);
  void add_reference(const Table& table) { bytes_by_table_[table.name.id()]; }

  void charge_to(JobRecord& record) const;

 private:
  [[nodiscard]] std::set<std::string> partitions_read(const TableRead& read) const;

  Session session_;
  std::map<std::string, std::int64_t> bytes_by_table_;
  std::set<std::string> scanned_;
};

// Adds to a sorted list. The empty name, of a table with no partitions, is left out.
void add_partitions(std::vector<std::string>& list, std::set<std::string> names);

}  // namespace millrace::sandbox::bigquery
