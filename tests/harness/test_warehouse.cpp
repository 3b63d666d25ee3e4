#include "harness/test_warehouse.h"

#include <algorithm>

#include "app/registry.h"
#include "base/format.h"
#include "base/text.h"
#include "http/curl_transport.h"

namespace millrace::testing {

TestWarehouse::TestWarehouse(std::string type, Clock& clock)
    : type_(std::move(type)), clock_(clock), transport_(std::make_shared<http::CurlTransport>()) {}

TestWarehouse::~TestWarehouse() = default;

void TestWarehouse::drop_table(const std::string& table) {
  tamper("DROP TABLE IF EXISTS " + table);
}

void TestWarehouse::set_description(const std::string& table, const std::string& column, const std::string& text) {
  tamper(formatted("COMMENT ON COLUMN {}.{} IS '{}'", table, column, text));
}

std::string TestWarehouse::quoted(const std::string& name) const {
  return '"' + name + '"';
}

std::string TestWarehouse::series(int rows) const {
  return formatted("generate_series(1, {})", rows);
}

std::string TestWarehouse::yaml() const {
  std::string entry = "{type: " + type_;
  for (const auto& [key, values] : settings())
    entry += formatted(", {}: '{}'", key, join(split(values.at(0), '\''), "''"));
  return entry + "}";
}

Destination& TestWarehouse::destination() {
  if (!destination_) destination_ = make_destination({});
  return *destination_;
}

std::unique_ptr<Destination> TestWarehouse::make_destination(const Settings& changes) {
  const auto drivers = app::all_destinations(folder.path());
  const auto driver = std::ranges::find(drivers, type_, [](const auto& each) { return each.type.id; });
  if (driver == drivers.end()) throw std::logic_error("the registry lacks " + type_);
  Settings all = changes;
  all.merge(settings());
  for (const SettingSpec& spec : driver->type.settings) {
    if (!spec.defaults.empty()) all.try_emplace(spec.name, spec.defaults);
  }
  return driver->make(all, {.name = "default",
                            .workspace = folder.path(),
                            .clock = clock_,
                            .transport = *transport_,
                            .environment = [](const std::string&) { return std::nullopt; },
                            .announce = [](const std::string&) {}});
}

void copy_contents(const TempDir& from, const TempDir& to) {
  std::filesystem::remove_all(to.path());
  std::filesystem::copy(from.path(), to.path(), std::filesystem::copy_options::recursive);
}

}  // namespace millrace::testing
