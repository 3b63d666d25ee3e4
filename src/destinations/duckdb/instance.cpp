#include "destinations/duckdb/instance.h"

#include <algorithm>
#include <condition_variable>
#include <set>

#include "base/error.h"
#include "base/format.h"
#include "destinations/sql/connection.h"

namespace millrace::duckdb {
namespace {

namespace fs = std::filesystem;

// A file lock belongs to the whole process, so DuckDB's own does not keep our threads apart.
class OpenFiles {
 public:
  void add(const fs::path& file) {
    const std::scoped_lock lock(mutex_);
    if (!files_.insert(file).second) {
      throw Error(ErrorKind::conflict, formatted("{} is open elsewhere in this process", file.string()));
    }
  }

  void remove(const fs::path& file) {
    const std::scoped_lock lock(mutex_);
    files_.erase(file);
    closed_.notify_all();
  }

  void wait_for(const fs::path& file, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    closed_.wait(lock, stop, [&] { return !files_.contains(file); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any closed_;
  std::set<fs::path> files_;
};

OpenFiles& open_files() {
  static OpenFiles files;
  return files;
}

// A reader knows the file by its own name, as the user's views and queries do. A writer takes a name that no schema can
// have, since an ingest cannot tell the two apart.
std::string catalogue_for(const fs::path& file, Access access) {
  if (file.empty()) return "memory";
  const std::string stem = to_lower(file.stem().string());
  const bool reserved = std::ranges::contains(std::array{"main", "memory", "system", "temp"}, stem);
  return sql::identifier(access == Access::write || reserved ? "the warehouse" : stem);
}

Error failure_to_open(const fs::path& file, std::string_view message) {
  constexpr std::string_view kLocked = "Conflicting lock is ";
  if (const auto found = message.find(kLocked); found != std::string_view::npos) {
    const std::string_view holder = message.substr(found + kLocked.size());
    return {ErrorKind::conflict, formatted("{} is {}", file.string(), holder.substr(0, holder.find(". "))),
            "close the file in that program and try again; what was fetched is kept"};
  }
  return {ErrorKind::storage, formatted("cannot open {}: {}", file.string(), message),
          "check that `path` names a DuckDB file that you may use, or a new file in a folder that you may write"};
}

}  // namespace

void wait_for_other_threads(const fs::path& file, const std::stop_token& stop) {
  open_files().wait_for(file, stop);
}

std::unique_ptr<Driver> Instances::take() {
  if (const std::scoped_lock lock(mutex_); idle_) return std::move(idle_);
  return std::make_unique<Driver>(std::map<std::string, std::string>{
      {"path", ":memory:"},
      {"autoinstall_known_extensions", "false"},
      {"autoload_known_extensions", "false"},
      {"temp_directory", spill_folder_.string()},
      {"write_buffer_row_group_count", "1"},
      // Rows are written by the thread that ingests them, and any other would only spin beside it.
      {"threads", "1"},
      // Closing writes a checkpoint anyway. Writing it with the commit spares logging the rows first.
      {"checkpoint_threshold", "256KB"},
  });
}

void Instances::give_back(std::unique_ptr<Driver> driver) {
  // One that has spilled removes its folder as it ends. Were it confined by then, that would abort the process.
  if (std::error_code unreadable; fs::exists(spill_folder_, unreadable)) return;
  const std::scoped_lock lock(mutex_);
  idle_ = std::move(driver);
}

Attachment::Attachment(std::shared_ptr<Instances> instances, fs::path file, Access access)
    : instances_(std::move(instances)),
      file_(std::move(file)),
      access_(access),
      catalogue_(catalogue_for(file_, access)),
      driver_(instances_->take()) {
  if (file_.empty()) return;
  try {
    open_files().add(file_);
    attach();
  } catch (const Error&) {
    instances_->give_back(std::move(driver_));
    throw;
  }
}

void Attachment::attach() {
  // Each commit rewrites the last row group, so small ones keep a routine sync quick.
  std::string options = access_ == Access::read ? "READ_ONLY" : "ROW_GROUP_SIZE 32768";
  // The oldest format that compresses text in one pass. A file that exists keeps its own.
  if (std::error_code unreadable; !fs::exists(file_, unreadable)) options += ", STORAGE_VERSION 'v1.3.0'";
  try {
    driver_->execute(
        formatted("ATTACH {0} AS {1} (TYPE duckdb, {2}); USE {1}", sql::literal(file_.string()), catalogue_, options));
  } catch (const Error& error) {
    open_files().remove(file_);
    throw failure_to_open(file_, error.what());
  }
}

Attachment::~Attachment() {
  try {
    if (!confined_) {
      if (!file_.empty()) driver_->execute("USE memory; DETACH " + catalogue_);
      instances_->give_back(std::move(driver_));
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): ending the instance closes the file too
  }
  driver_.reset();
  open_files().remove(file_);
}

void Attachment::confine() {
  if (std::exchange(confined_, true) || access_ == Access::write) return;
  // Without external access DuckDB would still let a query write over the file that it has open.
  driver_->execute(
      "RESET threads; RESET memory_limit;  SET enable_external_access = false; "
      "SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true");
}

}  // namespace millrace::duckdb
