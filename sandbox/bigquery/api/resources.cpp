#include "sandbox/bigquery/api/resources.h"

#include <nlohmann/json.hpp>

#include "base/base64.h"
#include "base/format.h"
#include "base/text.h"

namespace millrace::sandbox::bigquery {
namespace {

Json member(const Json& object, const char* key) {
  return object.is_object() ? object.value(key, Json()) : Json();
}

std::string text_in(const Json& object, const char* key) {
  const Json value = member(object, key);
  return value.is_null() ? "" : value.get<std::string>();
}

std::vector<std::string> texts_in(const Json& object, const char* key) {
  const Json value = member(object, key);
  return value.is_null() ? std::vector<std::string>() : value.get<std::vector<std::string>>();
}

std::optional<Millis> millis_in(const Json& object, const char* key) {
  const Json value = member(object, key);
  if (value.is_null()) return std::nullopt;
  const auto number = parse_number<Millis>(value.is_string() ? value.get<std::string>() : value.dump());
  if (!number || *number <= 0) throw invalid(formatted("Invalid value for {}: {}", key, value.dump()));
  return number;
}

void put(Json& object, const char* key, std::optional<Millis> number) {
  if (number) object[key] = std::to_string(*number);
}

void put(Json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = text;
}

TextMap read_extras(const Json& resource, std::initializer_list<const char*> keys) {
  TextMap extras;
  for (const char* key : keys) {
    if (const Json value = member(resource, key); !value.empty()) extras[key] = value.dump();
  }
  return extras;
}

Json resource_of(const char* kind, const std::string& id, Millis created, Millis modified, const TextMap& extras) {
  Json resource{{"kind", kind}, {"id", id}, {"etag", etag_of(modified)}};
  put(resource, "creationTime", created);
  put(resource, "lastModifiedTime", modified);
  for (const auto& [key, value] : extras) resource[key] = Json::parse(value);
  return resource;
}

Schema read_fields(const Json& owner) {
  Schema schema;
  for (const Json& entry : member(owner, "fields")) {
    check_keys(entry, "name type mode description policyTags fields");
    Field& field = schema.emplace_back(text_in(entry, "name"), text_in(entry, "type"), text_in(entry, "mode"),
                                       text_in(entry, "description"), texts_in(member(entry, "policyTags"), "names"),
                                       read_fields(entry));
    if (const ScalarType* type = find_type(field.type)) field.type = type->api_name;
    if (field.type == "STRUCT") field.type = "RECORD";
  }
  return schema;
}

}  // namespace

void check_keys(const Json& object, std::string_view known) {
  if (!object.is_object()) throw invalid("Expected an object but got " + excerpt(object.dump()));
  const auto padded = formatted(" {} ", known);
  for (const auto& [key, value] : object.items()) {
    if (!padded.contains(' ' + key + ' ')) throw not_modelled(formatted("the key `{}`", key));
  }
}

Json to_json(const Schema& schema) {
  Json fields = Json::array();
  for (const Field& field : schema) {
    Json entry = field.fields.empty() ? Json::object() : to_json(field.fields);
    put(entry, "name", field.name);
    put(entry, "type", field.type);
    put(entry, "mode", field.mode);
    put(entry, "description", field.description);
    if (!field.policy_tags.empty()) entry["policyTags"]["names"] = field.policy_tags;
    fields.push_back(std::move(entry));
  }
  return {{"fields", std::move(fields)}};
}

TableName read_table_name(const Json& reference) {
  check_keys(reference, "projectId datasetId tableId");
  return {text_in(reference, "projectId"), text_in(reference, "datasetId"), text_in(reference, "tableId")};
}

void read_layout(const Json& resource, Table& table) {
  table.schema = read_fields(member(resource, "schema"));
  table.clustering = texts_in(member(resource, "clustering"), "fields");
  if (const Json partitioning = member(resource, "timePartitioning"); !partitioning.is_null()) {
    check_keys(partitioning, "type field expirationMs");
    table.partitioning = {text_in(partitioning, "type"), text_in(partitioning, "field")};
    table.partition_life = millis_in(partitioning, "expirationMs");
  }
}

std::string etag_of(Millis modified) {
  return to_base64(std::to_string(modified));
}

Json to_json(const Table& table, const std::string& location) {
  const auto& [project, dataset, id] = table.name;
  Json resource = resource_of("bigquery#table", table.name.id(), table.created, table.modified, table.extras);
  resource["tableReference"] = {{"projectId", project}, {"datasetId", dataset}, {"tableId", id}};
  resource["schema"] = to_json(table.schema);
  put(resource, "type", table.view_query ? "VIEW" : "TABLE");
  put(resource, "location", location);
  put(resource, "description", table.description);
  put(resource, "expirationTime", table.expires);
  put(resource, "numRows", std::to_string(table.view_query ? 0 : table.row_count()));
  put(resource, "numBytes", std::to_string(table.view_query ? 0 : table.bytes()));
  if (table.view_query) resource["view"] = {{"query", *table.view_query}, {"useLegacySql", false}};
  if (!table.clustering.empty()) resource["clustering"]["fields"] = table.clustering;
  if (table.partitioning) {
    resource["timePartitioning"] = {{"type", table.partitioning->unit}, {"field", table.partitioning->column}};
    put(resource["timePartitioning"], "expirationMs", table.partition_life);
  }
  return resource;
}

Table read_table(const Json& resource) {
  check_keys(resource,
             "kind id etag type location creationTime lastModifiedTime numRows numBytes tableReference schema "
             "timePartitioning clustering description expirationTime view labels friendlyName requirePartitionFilter");
  Table table{.name = read_table_name(member(resource, "tableReference")),
              .description = text_in(resource, "description"),
              .extras = read_extras(resource, {"labels", "friendlyName", "requirePartitionFilter"}),
              .expires = millis_in(resource, "expirationTime")};
  read_layout(resource, table);
  if (const Json view = member(resource, "view"); !view.is_null()) {
    check_keys(view, "query useLegacySql");
    if (member(view, "useLegacySql") != false) throw not_modelled("legacy SQL, which is the default");
    table.view_query = make_body(text_in(view, "query"));
  }
  return table;
}

Json to_json(const Dataset& dataset, const std::string& project) {
  Json resource =
      resource_of("bigquery#dataset", project + ':' + dataset.name, dataset.created, dataset.modified, dataset.extras);
  resource["datasetReference"] = {{"projectId", project}, {"datasetId", dataset.name}};
  put(resource, "location", dataset.location);
  put(resource, "defaultTableExpirationMs", dataset.table_life);
  put(resource, "defaultPartitionExpirationMs", dataset.partition_life);
  return resource;
}

void read_dataset(const Json& resource, Dataset& dataset) {
  check_keys(resource,
             "kind id etag creationTime lastModifiedTime datasetReference location defaultTableExpirationMs "
             "defaultPartitionExpirationMs description labels friendlyName access");
  dataset.name = text_in(member(resource, "datasetReference"), "datasetId");
  // Replies spell the multi-regions in upper case and regions in lower case, however they were sent.
  const auto location = to_lower(text_in(resource, "location"));
  dataset.location = location;
  if (location.empty() || location == "us" || location == "eu") dataset.location = location == "eu" ? "EU" : "US";
  if (dataset.location.size() != 2 && !location.contains('-')) throw invalid("Invalid dataset location: " + location);
  dataset.table_life = millis_in(resource, "defaultTableExpirationMs");
  dataset.partition_life = millis_in(resource, "defaultPartitionExpirationMs");
  dataset.extras = read_extras(resource, {"description", "labels", "friendlyName", "access"});
}

}  // namespace millrace::sandbox::bigquery
