#pragma once

#include <map>
#include <set>
#include <string>

#include "sandbox/bigquery/project/table.h"

namespace millrace::sandbox::bigquery {

using PartitionCounts = std::map<std::string, std::int64_t>;

PartitionCounts row_counts(const Table& table);
std::int64_t total_of(const PartitionCounts& counts);

// Those that lost or gained rows, given how many each lost. Throws Refusal if one job may not change so many.
std::set<std::string> changed_partitions(const Table& before, const PartitionCounts& removed, const Table& after);

}  // namespace millrace::sandbox::bigquery
