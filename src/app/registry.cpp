#include "app/registry.h"

#include "app/lookup.h"
#include "destinations/bigquery/bigquery_destination.h"
#include "destinations/duckdb/duckdb_destination.h"
#include "destinations/postgres/postgres_destination.h"
#include "sources/meta_ads/platform.h"

namespace millrace::app {

std::vector<const Platform*> all_platforms() {
  return {&meta_ads::platform()};
}

std::vector<DestinationDriver> all_destinations(const std::filesystem::path& workspace) {
  return {{duckdb::destination_type(workspace), duckdb::make_destination},
          {bigquery::destination_type(workspace), bigquery::make_destination},
          {postgres::destination_type(workspace), postgres::make_destination}};
}

const Platform& find_platform(const std::string& id) {
  const auto platforms = all_platforms();
  return *look_up("platform", platforms, to_lower(id), [](const Platform* platform) { return platform->info().id; });
}

}  // namespace millrace::app
