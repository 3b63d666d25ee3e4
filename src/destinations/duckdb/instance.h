#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "destinations/duckdb/adbc.h"
#include "model/destination.h"

namespace millrace::duckdb {

// If this process has the file open, waits until it is closed or a stop is requested.
void wait_for_other_threads(const std::filesystem::path& file, const std::stop_token& stop);

// Keeps a DuckDB running between sessions, with no file open, as starting one takes longer than a small commit.
// Thread-safe.
class Instances {
 public:
  explicit Instances(std::filesystem::path spill_folder) : spill_folder_(std::move(spill_folder)) {}

  std::unique_ptr<Driver> take();
  void give_back(std::unique_ptr<Driver> driver);

 private:
  std::filesystem::path spill_folder_;
  std::mutex mutex_;
  std::unique_ptr<Driver> idle_;
};

// A file, open in a DuckDB for as long as this lives. An empty path gives an empty database in memory.
class Attachment {
 public:
  // Throws Error(conflict) at once if the file is open elsewhere.
  Attachment(std::shared_ptr<Instances> instances, std::filesystem::path file, Access access);
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  ~Attachment();

  Driver& driver() { return *driver_; }
  // Quoted.
  [[nodiscard]] const std::string& catalogue() const { return catalogue_; }

  // Makes it fit for a user's SQL: if the file was opened to read, nothing can be written and no file reached.
  void confine();
  [[nodiscard]] bool is_sealed() const { return confined_ && access_ == Access::read; }

 private:
  void attach();

  std::shared_ptr<Instances> instances_;
  std::filesystem::path file_;
  Access access_;
  std::string catalogue_;
  std::unique_ptr<Driver> driver_;
  bool confined_ = false;
};

}  // namespace millrace::duckdb
