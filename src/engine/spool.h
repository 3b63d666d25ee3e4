#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/state_store.h"

namespace millrace::engine {

// Where a transfer's fetched rows wait to be loaded: one Arrow stream per part. A file counts only while the state
// lists its part, and only the holder of the transfer's lease changes the folder.
class Spool {
 public:
  Spool(const std::filesystem::path& root, std::string transfer, StateStore& state);

  [[nodiscard]] std::filesystem::path file_of(const std::string& part_id) const;

  // The parts that are in no pending commit and whose files are whole.
  [[nodiscard]] std::vector<Part> sealed_parts() const;

  [[nodiscard]] bool has_files() const;

  void create() const;
  // Makes a written file durable, and lists it.
  void seal(const Lease& lease, const Part& part) const;
  void discard(const std::vector<Part>& parts) const;
  // For parts that the state has already forgotten.
  void remove_files(const std::vector<Part>& parts) const;
  // Discards parts that are damaged or too old to use, and files that are no part.
  void tidy(Instant now) const;

 private:
  [[nodiscard]] bool is_whole(const Part& part) const;

  std::filesystem::path folder_;
  std::string transfer_;
  StateStore& state_;
};

}  // namespace millrace::engine
