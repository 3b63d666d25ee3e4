#include "sandbox/bigquery/project/writes.h"

#include "base/format.h"
#include "sandbox/bigquery/project/refusal.h"

namespace millrace::sandbox::bigquery {
namespace {

constexpr std::size_t kMaxPartitionsPerJob = 4'000;

}  // namespace

PartitionCounts row_counts(const Table& table) {
  PartitionCounts counts;
  if (!table.rows) return counts;
  for (const auto& [partition, size] : table.rows->partitions) counts[partition] = size.rows;
  return counts;
}

std::int64_t total_of(const PartitionCounts& counts) {
  std::int64_t total = 0;
  for (const auto& [partition, rows] : counts) total += rows;
  return total;
}

std::set<std::string> changed_partitions(const Table& before, const PartitionCounts& removed, const Table& after) {
  std::set<std::string> changed;
  for (const auto& [partition, rows] : removed) changed.insert(partition);
  auto earlier = row_counts(before);
  for (const auto& [partition, rows] : row_counts(after)) {
    if (rows != earlier[partition]) changed.insert(partition);
  }
  if (changed.size() > kMaxPartitionsPerJob) {
    throw Refusal(
        400, "resourcesExceeded",
        formatted("Too many partitions produced by query, allowed 4000, query produces at least {} partitions",
                  changed.size()));
  }
  return changed;
}

}  // namespace millrace::sandbox::bigquery
