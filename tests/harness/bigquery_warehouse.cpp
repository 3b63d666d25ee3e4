#include "harness/bigquery_warehouse.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "base/format.h"
#include "base/hashing.h"
#include "model/json.h"

namespace millrace::testing {
namespace {

// A new dataset in a user's own project.
class RealBigQuery final : public GoogleSqlWarehouse {
 public:
  RealBigQuery(Clock& clock, Settings settings) : GoogleSqlWarehouse(clock), settings_(std::move(settings)) {
    settings_["dataset"] = {dataset_};
    std::filesystem::create_directory(folder.path() / ".millrace");
    destination().test({});
  }

  ~RealBigQuery() override { EXPECT_NO_THROW(tamper(formatted("DROP SCHEMA {} CASCADE", dataset_))); }

  [[nodiscard]] Settings settings() const override { return settings_; }
  void tamper(const std::string& sql) override { sorted_rows(*destination().open(Access::write, {}), sql); }

  std::string description_of(const std::string& table, const std::string& column) override {
    return rows(formatted("SELECT description FROM {}.INFORMATION_SCHEMA.COLUMN_FIELD_PATHS "
                          "WHERE table_name = '{}' AND column_name = '{}'",
                          dataset_, table, column))
        .at(0);
  }

  void save() override { throw std::logic_error("a real project can run only the destination suite"); }
  void restore() override { save(); }

 private:
  std::string dataset_ = "millrace_test_" + random_uuid().substr(0, 8);
  Settings settings_;
};

}  // namespace

void GoogleSqlWarehouse::set_description(const std::string& table, const std::string& column, const std::string& text) {
  tamper(formatted("ALTER TABLE {} ALTER COLUMN {} SET OPTIONS (description = '{}')", table, column, text));
}

std::string GoogleSqlWarehouse::quoted(const std::string& name) const {
  return '`' + name + '`';
}

std::string GoogleSqlWarehouse::series(int rows) const {
  return formatted("UNNEST(GENERATE_ARRAY(1, {}))", rows);
}

BigQueryWarehouse::BigQueryWarehouse(Clock& clock, const sandbox::BigQueryOptions& options)
    : GoogleSqlWarehouse(clock), server(options, clock) {
  server.create_dataset(kDataset, "EU");
  std::filesystem::create_directory(folder.path() / ".millrace");
  folder.write("key.json", server.google().authorized_user_file());
}

Settings BigQueryWarehouse::settings() const {
  return {{"project", {server.project()}},
          {"dataset", {kDataset}},
          {"base_url", {server.url()}},
          {"key_file", {(folder.path() / "key.json").string()}}};
}

void BigQueryWarehouse::tamper(const std::string& sql) {
  server.run_sql(kDataset, sql);
}

std::string BigQueryWarehouse::description_of(const std::string& table, const std::string& column) {
  const Json resource = Json::parse(server.table_json(kDataset, table));
  for (const Json& field : resource.at("schema").at("fields")) {
    if (field.at("name") == column) return field.value("description", "");
  }
  throw std::logic_error("there is no column " + column);
}

std::unique_ptr<TestWarehouse> make_bigquery_warehouse(Clock& clock) {
  const char* project = std::getenv("MILLRACE_TEST_BIGQUERY_PROJECT");
  const char* key_file = std::getenv("MILLRACE_TEST_BIGQUERY_KEY_FILE");
  if (project == nullptr) return std::make_unique<BigQueryWarehouse>(clock);
  if (key_file == nullptr) throw std::logic_error("set MILLRACE_TEST_BIGQUERY_KEY_FILE too");
  Settings settings{{"project", {project}}, {"key_file", {key_file}}};
  if (const char* url = std::getenv("MILLRACE_TEST_BIGQUERY_BASE_URL")) settings["base_url"] = {url};
  return std::make_unique<RealBigQuery>(clock, std::move(settings));
}

}  // namespace millrace::testing
