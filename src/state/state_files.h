#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "base/hashing.h"
#include "state/migrations.h"

namespace millrace::state {

// The state's folder and two connections to its database. With one of their own, readers never wait for a write to
// reach the disk. Thread-safe.
class StateFiles {
 public:
  explicit StateFiles(std::filesystem::path folder)
      : folder_(std::move(folder)), writer_(open_state(folder_)), reader_(open_state(folder_)) {}

  Database& writer() { return *writer_; }
  // Inside a transaction it is the writer, which alone sees what that has written.
  Database& reader() { return writer_->in_transaction() ? *writer_ : *reader_; }

  [[nodiscard]] std::filesystem::path lock_file(const std::string& transfer) const {
    return folder_ / "locks" / sha256_hex(transfer);
  }

 private:
  std::filesystem::path folder_;
  std::unique_ptr<Database> writer_;
  std::unique_ptr<Database> reader_;
};

}  // namespace millrace::state
