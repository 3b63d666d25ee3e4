#include "sandbox/bigquery/sql/cost.h"

#include <algorithm>

#include "base/text.h"

namespace millrace::sandbox::bigquery {
namespace {

using Kind = Token::Kind;

constexpr std::int64_t kMebibyte = 1 << 20;
constexpr std::int64_t kMinimumPerTable = 10 * kMebibyte;

// Whether it compares the bare partition column with literals, and does nothing else.
bool prunes(Tokens condition, const TableRead& read) {
  for (Cursor cursor(condition); !cursor.done();) {
    const Token& token = cursor.take();
    const Token& next = cursor.peek();
    if (token.kind == Kind::parentheses && prunes(token.inner, read)) continue;
    if (token.kind == Kind::string || token.is_any("= < > <= >= , . BETWEEN AND OR IN IS NOT NULL TRUE FALSE"))
      continue;
    if (!token.is_name() || next.kind == Kind::parentheses) return false;
    const bool is_literal_type = next.kind == Kind::string;
    if (!is_literal_type && !same_name(token.text, next.is(".") ? read.alias : read.table.partitioning->column))
      return false;
  }
  return true;
}

// Only a term that the whole filter depends on prunes: one under an OR beside other columns does not.
void collect_pruning_terms(Tokens condition, const TableRead& read, std::vector<Tokens>& terms) {
  if (prunes(condition, read)) {
    terms.push_back(condition);
  } else if (condition.size() == 1) {
    if (!condition[0].inner.empty() && !condition[0].inner[0].is_any("SELECT WITH")) {
      collect_pruning_terms(condition[0].inner, read, terms);
    }
  } else if (const auto parts = split_at(condition, "AND"); parts.size() > 1 && split_at(condition, "OR").size() == 1) {
    for (const Tokens part : parts) collect_pruning_terms(part, read, terms);
  }
}

}  // namespace

std::set<std::string> Cost::partitions_read(const TableRead& read) const {
  std::vector<Tokens> terms;
  if (read.table.partitioning && !read.filter.empty()) collect_pruning_terms(read.filter, read, terms);
  std::set<std::string> names;
  if (terms.empty()) {
    if (const auto rule = read.table.extras.find("requirePartitionFilter");
        rule != read.table.extras.end() && rule->second == "true") {
      throw invalid_query("Cannot query over table '" + read.table.name.id() +
                          "' without a filter that can be used for partition elimination");
    }
    for (const auto& [name, size] : read.table.rows->partitions) names.insert(name);
    return names;
  }
  std::string condition = "true";
  for (const Tokens term : terms) condition += " AND (" + Translator(session_).translate(term) + ')';
  for (const auto& [name, rows] : count_by_partition(read.table, session_.project.database(), read.alias, condition)) {
    names.insert(name);
  }
  return names;
}

void Cost::add_reads(const Translator& translator) {
  for (const TableRead& read : translator.reads()) {
    std::int64_t& bytes = bytes_by_table_[read.table.name.id()];
    for (const auto& partition : partitions_read(read)) {
      scanned_.insert(partition);
      const auto& sizes = read.table.rows->partitions.at(partition).bytes;
      for (std::size_t column = 0; column < sizes.size(); ++column) {
        if (translator.mentions(read.table.schema[column].name)) bytes += sizes[column];
      }
    }
  }
}

void Cost::add_rewrite(const Table& table, const std::string& partition) {
  bytes_by_table_[table.name.id()] += table.bytes_in(partition);
}

void Cost::charge_to(JobRecord& record) const {
  for (const auto& [table, bytes] : bytes_by_table_) {
    record.bytes_processed += bytes;
    record.bytes_billed += std::max(kMinimumPerTable, (bytes + kMebibyte - 1) / kMebibyte * kMebibyte);
  }
  add_partitions(record.partitions_scanned, scanned_);
}

void add_partitions(std::vector<std::string>& list, std::set<std::string> names) {
  names.insert(list.begin(), list.end());
  names.erase("");
  list.assign(names.begin(), names.end());
}

}  // namespace millrace::sandbox::bigquery
