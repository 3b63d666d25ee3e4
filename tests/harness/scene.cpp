#include "harness/scene.h"

#include "app/requests.h"
#include "base/format.h"
#include "base/text.h"
#include "model/naming.h"

namespace millrace::testing {
namespace {

class WatchedWarehouse final : public Warehouse {
 public:
  WatchedWarehouse(std::unique_ptr<Warehouse> real, Scene& scene) : real_(std::move(real)), scene_(scene) {}

  StoredTable describe(const std::string& table) override { return real_->describe(table); }
  void migrate(const std::string& table, const Migration& migration) override { real_->migrate(table, migration); }
  Receipt commit(const Commit& commit) override {
    scene_.before_commit();
    Receipt receipt = real_->commit(commit);
    scene_.after_commit();
    return receipt;
  }
  std::optional<Receipt> find_receipt(const std::string& table, const std::string& id) override {
    return real_->find_receipt(table, id);
  }
  void raise_fence(const std::string& table, const Fence& fence) override { real_->raise_fence(table, fence); }
  Diagnostics caveats() override { return real_->caveats(); }
  std::int64_t take_bytes_billed() override { return real_->take_bytes_billed(); }
  void query(const std::string& sql, ResultSink& sink) override { real_->query(sql, sink); }

 private:
  std::unique_ptr<Warehouse> real_;
  Scene& scene_;
};

class WatchedDestination final : public Destination {
 public:
  WatchedDestination(std::unique_ptr<Destination> real, Scene& scene) : real_(std::move(real)), scene_(scene) {}

  std::unique_ptr<Warehouse> open(Access access, const std::stop_token& stop) override {
    return std::make_unique<WatchedWarehouse>(real_->open(access, stop), scene_);
  }
  void test(const std::stop_token& stop) override { real_->test(stop); }
  [[nodiscard]] CommitPace commit_pace() const override { return real_->commit_pace(); }

 private:
  std::unique_ptr<Destination> real_;
  Scene& scene_;
};

void append(std::string& text, const Diagnostics& diagnostics, const std::string& subject) {
  for (const auto& [severity, message, fix, line, kind] : diagnostics) {
    text += formatted("{} {}: {} ({})\n", name_of(severity), subject, message, fix);
  }
}

}  // namespace

Scene::Scene(int accounts, int ads, std::string_view now)
    : Scene({.shape = sandbox::MetaShape::uniform,
             .accounts = accounts,
             .ads = ads,
             .late_conversions = false,
             .intraday_growth = false},
            now) {}

Scene::Scene(const sandbox::MetaOptions& options, std::string_view now) : clock(now), meta(options, clock) {}

void Scene::define(const std::string& tables, const std::string& keys) {
  define_transfers(tables, {{"t", keys}});
}

void Scene::define_transfers(const std::string& tables,
                             const std::vector<std::pair<std::string, std::string>>& transfers) {
  std::string yaml = formatted(
      "connections:\n  meta: {{platform: meta_ads, access_token: {}, base_url: \"{}\"}}\n"
      "table_groups:\n  g: {{platform: meta_ads, tables: {{{}}}}}\ntransfers:\n",
      meta.token(), meta.url(), tables);
  for (const auto& [name, keys] : transfers)
    yaml += formatted("  {}: {{connection: meta, table_group: g, {}}}\n", name, keys);
  if (warehouse) yaml += formatted("destinations:\n  default: {}\n", warehouse->yaml());
  folder.write("millrace.yaml", yaml);
}

std::unique_ptr<app::Workspace> Scene::open() {
  app::Services services = app::real_services(folder.path(), clock, [](const std::string&) {});
  for (auto& driver : services.destinations) {
    driver.make = [this, make = driver.make](const Settings& settings, const DestinationContext& context) {
      return std::make_unique<WatchedDestination>(make(settings, context), *this);
    };
  }
  auto workspace = std::make_unique<app::Workspace>(folder.path(), std::move(services));
  if (has_errors(workspace->diagnostics())) throw std::logic_error(said({.diagnostics = workspace->diagnostics()}));
  return workspace;
}

Run Scene::run(const Intent& intent, const std::string& transfer) {
  meta.clear_requests();
  stop = {};
  const auto workspace = open();
  const auto requests = app::make_requests(workspace->definitions(), {transfer}, {}, intent, stop.get_token());
  Run run = engine::run_transfer(*workspace, requests.at(0), {});
  // No two real runs share an instant.
  clock.advance(std::chrono::seconds(1));
  return run;
}

engine::RunPlan Scene::plan(const Intent& intent) {
  planned_in_ = open();
  return engine::make_plan(*planned_in_, app::make_requests(planned_in_->definitions(), {"t"}, {}, intent, {}).at(0),
                           clock.now(), nullptr);
}

Rows Scene::rows(const std::string& sql) {
  return sorted_rows(*open()->destination("default").open(Access::read, {}), sql);
}

Rows Scene::contents(const std::string& table, const std::string& suffix) {
  const auto workspace = open();
  const auto reader = workspace->destination("default").open(Access::read, {});
  std::vector<std::string> names;
  for (const Column& column : reader->describe(table).columns) {
    if (column.name != kSyncIdColumn && column.name != kSyncedAtColumn) names.push_back(column.name);
  }
  if (names.empty()) return {};
  return sorted_rows(*reader, formatted("SELECT {} FROM {}{}", join(names, ", "), table, suffix));
}

void Scene::tamper(const std::string& sql) {
  if (warehouse) return warehouse->tamper(sql);
  sorted_rows(*open()->destination("default").open(Access::write, {}), sql);
}

DaySet Scene::fetched_days(const std::string& account) const {
  DaySet days;
  for (const auto& request : meta.requests()) {
    if (request.account == account && request.days) days.add(*request.days);
  }
  return days;
}

std::vector<std::filesystem::path> Scene::spool_files() const {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path() / ".millrace" / "spool")) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

std::string said(const Run& run) {
  std::string text;
  append(text, run.diagnostics, "run");
  for (const auto& table : run.tables) {
    append(text, table.diagnostics, table.table);
    for (const auto& account : table.accounts) append(text, account.diagnostics, table.table + " " + account.account);
  }
  return text;
}

void break_warehouse() {
  throw Error(ErrorKind::storage, "the warehouse broke");
}

}  // namespace millrace::testing
