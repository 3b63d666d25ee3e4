#include "destinations/bigquery/dataset.h"

#include "base/format.h"
#include "base/text.h"
#include "destinations/bigquery/statements.h"
#include "http/encoding.h"

namespace millrace::bigquery {
namespace {

std::optional<Table> table_in(Reply reply) {
  return reply.status() / 100 == 2 ? std::optional(Table{std::move(reply.body)}) : std::nullopt;
}

}  // namespace

Dataset::Dataset(Api& api, std::string location) : api_(api), location_(std::move(location)) {
  look_up();
  if (location_.empty()) location_ = "US";
}

void Dataset::look_up() {
  const std::string& name = api_.site().dataset;
  Reply reply = api_.get("datasets/" + name, {}, {kNotFound});
  if (reply.status() == kNotFound) return;
  const std::string actual = text_at(reply.body, "/location");
  if (!location_.empty() && !actual.empty() && to_lower(actual) != to_lower(location_)) {
    throw Error(ErrorKind::definition, formatted("dataset `{}` is in {}, not in {}", name, excerpt(actual), location_),
                formatted("set `location: {}`, or name a new `dataset`; a dataset cannot move", excerpt(actual)));
  }
  if (!actual.empty()) location_ = actual;
  resource_ = std::move(reply.body);
}

void Dataset::create_if_missing() {
  if (exists()) return;
  const Json dataset{{"datasetReference", reference()}, {"location", location_}};
  if (api_.post("datasets", dataset, {kExists, kNotFound}).status() == kNotFound) {
    throw Error(ErrorKind::definition, formatted("BigQuery has no project `{}`", api_.site().project),
                "set `project` to the project's id, which may differ from its name");
  }
  look_up();
}

Diagnostics Dataset::caveats() const {
  Diagnostics caveats;
  for (const auto& [key, subject, option] :
       {std::array{"/defaultTableExpirationMs", "each new table", "default_table_expiration_days"},
        std::array{"/defaultPartitionExpirationMs", "each day's rows", "default_partition_expiration_days"}}) {
    const std::chrono::milliseconds life(exists() ? count_at(*resource_, key) : 0);
    if (life.count() == 0) continue;
    caveats.push_back(
        {Severity::warning,
         formatted("dataset `{}` deletes {} after {}", api_.site().dataset, subject,
                   count_of(std::chrono::ceil<Days>(life).count(), "day")),
         formatted("run `ALTER SCHEMA {} SET OPTIONS ({} = NULL)`, and clear the expiry of the tables that "
                   "it has already; a project with no billing account needs one first",
                   api_.site().dataset, option)});
  }
  if (!caveats.empty()) return caveats;
  for (const std::string& table : expiring_) {
    caveats.push_back(
        {Severity::warning, formatted("`{}` or its older days are set to expire", table),
         formatted(
             "clear its `expiration_timestamp` and `partition_expiration_days` with `ALTER TABLE {}.{} SET OPTIONS`",
             api_.site().dataset, table)});
  }
  return caveats;
}

Json Dataset::reference() const {
  return {{"projectId", api_.site().project}, {"datasetId", api_.site().dataset}};
}

Json Dataset::reference(const std::string& table) const {
  Json full = reference();
  full["tableId"] = table;
  return full;
}

std::string Dataset::path_of(const std::string& table) const {
  return identifier(formatted("{}.{}.{}", api_.site().project, api_.site().dataset, table));
}

std::string Dataset::url_of(const std::string& table) const {
  return formatted("datasets/{}/tables/{}", api_.site().dataset, http::percent_encode(table));
}

std::optional<Table> Dataset::find(const std::string& table) {
  return table_in(api_.get(url_of(table), {}, {kNotFound}));
}

Table Dataset::get(const std::string& table) {
  return {api_.get(url_of(table)).body};
}

std::optional<Table> Dataset::create(const std::string& table, Json resource) {
  resource["tableReference"] = reference(table);
  return table_in(api_.post(formatted("datasets/{}/tables", api_.site().dataset), resource, {kExists}));
}

std::optional<Table> Dataset::patch(const std::string& table, const Json& changes, const std::string& etag) {
  return table_in(api_.patch(url_of(table), changes, etag, {kStale}));
}

Table Dataset::make_lasting(const std::string& name, Table view) {
  if (!view.expires()) return view;
  return table_in(api_.patch(url_of(name), {{"expirationTime", nullptr}}, view.etag(), {kStale, kForbidden}))
      .value_or(std::move(view));
}

void Dataset::drop(const std::string& table) {
  api_.remove(url_of(table));
}

}  // namespace millrace::bigquery
