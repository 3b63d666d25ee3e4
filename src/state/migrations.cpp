#include "state/migrations.h"

#include <fcntl.h>

#include <array>

#include "base/error.h"
#include "base/file.h"
#include "base/format.h"

namespace millrace::embedded {
extern const std::string_view state_format_1;
}

namespace millrace::state {
namespace {

std::size_t version_of(Database& database) {
  return std::stoul(database.query_text("PRAGMA user_version").value_or("0"));
}

}  // namespace

std::unique_ptr<Database> open_state(const std::filesystem::path& folder) {
  make_folder(folder / "locks");
  // SQLite does not wait for its lock while it turns a new file to WAL mode.
  File opening(folder / "locks" / "open", O_RDWR | O_CREAT);
  opening.lock();
  auto database = std::make_unique<Database>(folder / "state.sqlite");
  migrate(*database, std::array{embedded::state_format_1});
  return database;
}

void migrate(Database& database, std::span<const std::string_view> steps) {
  if (version_of(database) == steps.size()) return;
  database.transaction([&] {
    const std::size_t version = version_of(database);
    if (version > steps.size()) {
      throw Error(
          ErrorKind::storage,
          formatted("the workspace's state has format {}, and this Millrace reads up to {}", version, steps.size()),
          "upgrade Millrace");
    }
    for (const std::string_view step : steps.subspan(version)) database.execute_script(std::string(step));
    database.execute_script(formatted("PRAGMA user_version = {}", steps.size()));
  });
}

}  // namespace millrace::state
