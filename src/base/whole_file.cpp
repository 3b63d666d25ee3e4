#include "base/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <tuple>

#include "base/error.h"
#include "base/file.h"
#include "base/format.h"

namespace millrace {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, std::error_code error) {
  throw Error(ErrorKind::storage, formatted("cannot {} {}: {}", action, path.string(), error.message()),
              error == std::errc::device_or_resource_busy
                  ? "in a container, mount the file's folder and not the file alone"
                  : formatted("check that the file is there and that you may {} it", action));
}

void check(bool succeeded, std::string_view action, const fs::path& path) {
  if (!succeeded) fail(action, path, {errno, std::generic_category()});
}

void write_like(const fs::path& target, const fs::path& draft, std::string_view bytes) {
  File file(draft, O_WRONLY | O_CREAT | O_EXCL);
  file.write(bytes);
  if (struct stat old{}; ::stat(target.c_str(), &old) == 0) {
    // A rename would get past a file that was made read-only on purpose.
    check(::access(target.c_str(), W_OK) == 0, "write", target);
    std::ignore = ::chown(draft.c_str(), static_cast<uid_t>(-1), old.st_gid);
    std::ignore = ::chown(draft.c_str(), old.st_uid, static_cast<gid_t>(-1));
    check(::chmod(draft.c_str(), old.st_mode & ACCESSPERMS) == 0, "write", target);
  }
  file.sync();
}

}  // namespace

std::string read_start_of(const fs::path& path, std::size_t max_bytes) {
  // The size is that of the open file, since the path may be given to another at any moment.
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  check(file.is_open(), "read", path);
  std::string bytes(std::min(static_cast<std::size_t>(file.tellg()), max_bytes), '\0');
  file.seekg(0).read(bytes.data(), std::ssize(bytes));
  check(!file.bad(), "read", path);
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

void replace_whole_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (error) fail("write", path, error);
  const fs::path draft = target.parent_path() / ("." + target.filename().string() + ".new");
  fs::remove(draft, error);
  try {
    write_like(target, draft, bytes);
    check(::rename(draft.c_str(), target.c_str()) == 0, "write", target);
  } catch (const Error&) {
    fs::remove(draft, error);
    throw;
  }
  File(target.parent_path(), O_RDONLY).sync();
}

}  // namespace millrace
