#include "sandbox/bigquery/api/catalogue_calls.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sandbox/bigquery/api/resources.h"
#include "sandbox/bigquery/sql/statements.h"

namespace millrace::sandbox::bigquery {
namespace {

void check_etag(const std::string& etag, Millis modified) {
  if (!etag.empty() && etag != etag_of(modified)) throw Refusal(412, "conditionNotMet", "Precondition check failed.");
}

Json resource_of(Project& project, const TableName& name) {
  return to_json(project.table(name), project.dataset(name).location);
}

void require_for_policy_tags(const Project& project, const Schema& before, const Table& table) {
  for (const Field& field : table.schema) {
    const Field* earlier = find_field(before, field.name);
    if (earlier == nullptr ? !field.policy_tags.empty() : earlier->policy_tags != field.policy_tags) {
      project.require("tables.setCategory", table.name);
    }
  }
}

// The API reports a bad view as `invalid`.
void describe(Project& project, Table& view) {
  try {
    describe_view(project, view);
  } catch (const Refusal& refusal) {
    throw refusal.reason() == "invalidQuery" ? invalid(refusal.what()) : refusal;
  }
}

void evolve(Project& project, const Table& before, Table& after) {
  if (after.partitioning != before.partitioning) throw invalid("Cannot change partitioning spec of a table.");
  check_table(after);
  check_evolution(before.schema, after.schema, after.name.id());
  require_for_policy_tags(project, before.schema, after);
  after.rows = before.rows;
  if (!std::ranges::equal(before.schema, after.schema, {}, &Field::name, &Field::name)) {
    set_rows(after, project.state.database, {select_into(after, same_columns(before.schema), before.from())});
  }
}

}  // namespace

std::string get_dataset(Project& project, const TableName& name) {
  project.require("datasets.get", name);
  return to_json(project.dataset(name), name.project).dump();
}

std::string insert_dataset(Project& project, const std::string& body) {
  Dataset dataset;
  read_dataset(Json::parse(body), dataset);
  project.add_dataset(dataset);
  return to_json(project.state.datasets.at(dataset.name), project.options.project).dump();
}

std::string patch_dataset(Project& project, const TableName& name, const std::string& body, const std::string& etag) {
  project.require("datasets.update", name);
  const Dataset& before = project.dataset(name);
  check_etag(etag, before.modified);
  Json resource = to_json(before, name.project);
  resource.merge_patch(Json::parse(body));
  Dataset after = before;
  read_dataset(resource, after);
  if (after.name != before.name || after.location != before.location) {
    throw invalid("The id and location of a dataset cannot be changed.");
  }
  project.update_dataset(std::move(after));
  return to_json(project.dataset(name), name.project).dump();
}

std::string list_tables(Project& project, const TableName& dataset) {
  project.require("tables.list", dataset);
  Json list{{"kind", "bigquery#tableList"}, {"totalItems", project.dataset(dataset).tables.size()}};
  for (const auto& [id, table] : project.dataset(dataset).tables) {
    Json entry = resource_of(project, table.name);
    for (const char* key : {"schema", "view", "etag", "description", "numRows", "numBytes", "lastModifiedTime"})
      entry.erase(key);
    list["tables"].push_back(std::move(entry));
  }
  return list.dump();
}

std::string get_table(Project& project, const TableName& name) {
  project.require("tables.get", name);
  return resource_of(project, name).dump();
}

std::string insert_table(Project& project, const TableName& dataset, const std::string& body) {
  Table table = read_table(Json::parse(body));
  const TableName name = table.name;
  if (name.dataset_id() != dataset.dataset_id()) throw invalid("The table reference does not match the URL.");
  project.require("tables.create", dataset);
  require_for_policy_tags(project, {}, table);
  if (table.view_query) describe(project, table);
  project.add(std::move(table));
  return resource_of(project, name).dump();
}

std::string patch_table(Project& project, const TableName& name, const std::string& body, const std::string& etag) {
  project.require("tables.update", name);
  const Table& before = project.table(name);
  check_etag(etag, before.modified);
  const Json patch = Json::parse(body);
  Json resource = resource_of(project, name);
  if (patch.contains("view")) resource.erase("view");  // It is replaced whole, `useLegacySql` included.
  resource.merge_patch(patch);
  Table after = read_table(resource);
  after.created = before.created;
  if (after.name.id() != name.id()) throw invalid("The table reference does not match the URL.");
  if (!after.view_query != !before.view_query) throw invalid("Cannot change the type of table " + name.id());
  if (!after.view_query) {
    evolve(project, before, after);
  } else if (patch.contains("view")) {
    describe(project, after);
  }
  project.alter(std::move(after));
  return resource_of(project, name).dump();
}

}  // namespace millrace::sandbox::bigquery
