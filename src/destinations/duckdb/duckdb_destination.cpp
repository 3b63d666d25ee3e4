#include "destinations/duckdb/duckdb_destination.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/format.h"
#include "base/hashing.h"
#include "destinations/duckdb/duckdb_connection.h"
#include "destinations/sql/sql_warehouse.h"

namespace millrace::duckdb {
namespace {

namespace fs = std::filesystem;

constexpr auto kLockPatience = std::chrono::seconds(30);
constexpr auto kQuietWait = std::chrono::seconds(2);
constexpr auto kLockPoll = std::chrono::milliseconds(50);

fs::path real_path(const fs::path& path) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), unreadable);
  return unreadable ? fs::absolute(path) : real;
}

fs::path file_of(const Settings& settings, const fs::path& workspace) {
  return real_path(workspace / setting(settings, "path"));
}

// A file whose creation was cut short could never be opened again, so it gets its name only once it is whole.
void create_file(const std::shared_ptr<Instances>& instances, const fs::path& file) {
  make_folder(file.parent_path());
  const fs::path draft = file.parent_path() / formatted(".{}.new", random_uuid());
  connect(instances, draft, "main", Access::write);
  std::error_code lost_the_race;
  if (::renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, file.c_str(), RENAME_NOREPLACE) != 0) {
    fs::remove(draft, lost_the_race);
  }
  File(file.parent_path(), O_RDONLY).sync();
}

class DuckDbDestination final : public Destination {
 public:
  DuckDbDestination(fs::path file, std::string schema, Clock& clock, std::function<void(const std::string&)> announce)
      : file_(std::move(file)), schema_(std::move(schema)), clock_(clock), announce_(std::move(announce)) {}

  std::unique_ptr<Warehouse> open(Access access, const std::stop_token& stop) override {
    if (is_missing() && access == Access::write) create_file(instances_, file_);
    auto connection = is_missing() && access == Access::read ? connect(instances_, {}, schema_, access, stop)
                                                             : wait_for(access, stop);
    return std::make_unique<sql::SqlWarehouse>(std::move(connection));
  }

  void test(const std::stop_token& stop) override {
    fs::path existing = file_;
    std::error_code unreadable;
    while (!fs::exists(existing, unreadable)) existing = existing.parent_path();
    if (existing == file_) {
      wait_for(Access::read, stop);
    } else if (!fs::is_directory(existing, unreadable)) {
      throw Error(ErrorKind::storage, existing.string() + " is not a folder", "change `path`");
    }
    // DuckDB keeps its log beside the file.
    for (const fs::path& path : {existing, existing == file_ ? file_.parent_path() : existing}) {
      if (::access(path.c_str(), W_OK) != 0) {
        throw Error(ErrorKind::storage, "you may not write to " + path.string(), "change its permissions, or `path`");
      }
    }
  }

 private:
  [[nodiscard]] bool is_missing() const {
    std::error_code unreadable;
    return fs::status(file_, unreadable).type() == fs::file_type::not_found;
  }

  std::unique_ptr<sql::Connection> wait_for(Access access, const std::stop_token& stop) {
    Instant start = clock_.now();
    bool announced = false;
    while (true) {
      // Another transfer's commit may take long, but it ends. Patience is for other programs.
      const Duration waited_so_far = clock_.now() - start;
      wait_for_other_threads(file_, stop);
      start = clock_.now() - waited_so_far;
      try {
        return connect(instances_, file_, schema_, access, stop);
      } catch (const Error& error) {
        const Duration waited = clock_.now() - start;
        if (error.kind() != ErrorKind::conflict || waited >= kLockPatience) throw;
        if (waited >= kQuietWait && !std::exchange(announced, true)) {
          announce_(formatted("{}; waiting up to {}", error.what(), kLockPatience));
        }
      }
      clock_.sleep_for(kLockPoll, stop);
    }
  }

  fs::path file_;
  std::shared_ptr<Instances> instances_ = std::make_shared<Instances>(file_.string() + ".tmp");
  std::string schema_;
  Clock& clock_;
  std::function<void(const std::string&)> announce_;
};

}  // namespace

DestinationType destination_type(const fs::path& workspace) {
  return {
      .id = "duckdb",
      .settings = {{.name = "path",
                    .description = "The database file. A relative path starts at the workspace.",
                    .defaults = {"warehouse.duckdb"}},
                   {.name = "schema",
                    .description = "The schema that holds the tables.",
                    .defaults = {"main"},
                    .pattern = "[A-Za-z_][A-Za-z0-9_]*"}},
      // Relative to the workspace where it can be, so that moving the workspace costs nothing.
      .locate =
          [workspace](const Settings& settings) {
            const fs::path file = file_of(settings, workspace);
            const fs::path relative = file.lexically_relative(real_path(workspace));
            const bool inside = !relative.empty() && *relative.begin() != "..";
            return formatted("duckdb:{}:{}", to_lower(setting(settings, "schema")),
                             (inside ? relative : file).string());
          },
  };
}

std::unique_ptr<Destination> make_destination(const Settings& settings, const DestinationContext& context) {
  return std::make_unique<DuckDbDestination>(file_of(settings, context.workspace), setting(settings, "schema"),
                                             context.clock, context.announce);
}

}  // namespace millrace::duckdb
