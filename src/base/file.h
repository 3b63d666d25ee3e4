#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace millrace {

// An open file or folder. Failures are thrown as Error(storage).
class File {
 public:
  // Takes the flags of open(2). A new file is private to the user.
  File(std::filesystem::path path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  void write(std::string_view bytes);
  void truncate(std::int64_t size);
  void sync();

  // An exclusive lock, which lasts until this is destroyed or the process dies. Two Files exclude each other within one
  // process too.
  void lock();
  [[nodiscard]] bool try_lock();
  [[nodiscard]] bool is_locked_elsewhere();

 private:
  void check(bool succeeded, std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

// Makes the folder and its parents if they are missing.
void make_folder(const std::filesystem::path& path);

}  // namespace millrace
