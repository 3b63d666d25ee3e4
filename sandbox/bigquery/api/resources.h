#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "sandbox/bigquery/project/state.h"

// Datasets, tables and schemas as the API writes them. Reading throws Refusal, or nlohmann's error for a wrong type.
namespace millrace::sandbox::bigquery {

using Json = nlohmann::json;

// BigQuery ignores a key that it does not know, which hides a misspelt one. `known` is separated by spaces.
void check_keys(const Json& object, std::string_view known);

Json to_json(const Schema& schema);
TableName read_table_name(const Json& reference);
// The keys that tables and load jobs share: `schema`, `timePartitioning` and `clustering`.
void read_layout(const Json& resource, Table& table);

std::string etag_of(Millis modified);
Json to_json(const Table& table, const std::string& location);
Table read_table(const Json& resource);

Json to_json(const Dataset& dataset, const std::string& project);
// Sets all but its tables and times.
void read_dataset(const Json& resource, Dataset& dataset);

}  // namespace millrace::sandbox::bigquery
