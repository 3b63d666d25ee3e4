#include "base/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/format.h"

namespace millrace {
namespace {

constexpr mode_t kPrivate = 0600;

[[noreturn]] void fail(std::string_view action, const std::filesystem::path& path, std::error_code error) {
  throw Error(ErrorKind::storage, formatted("cannot {} {}: {}", action, path.string(), error.message()),
              "check that the disk has room and that you may write there");
}

struct flock whole_file() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET};
}

}  // namespace

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, kPrivate)) {
  check(descriptor_ >= 0, "open");
}

File::~File() {
  ::close(descriptor_);
}

void File::check(bool succeeded, std::string_view action) const {
  if (!succeeded) fail(action, path_, {errno, std::generic_category()});
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    check(written >= 0, "write");
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void File::truncate(std::int64_t size) {
  check(::ftruncate(descriptor_, size) == 0 && ::lseek(descriptor_, size, SEEK_SET) == size, "write");
}

void File::sync() {
  check(::fdatasync(descriptor_) == 0, "write");
}

void File::lock() {
  auto request = whole_file();
  check(::fcntl(descriptor_, F_OFD_SETLKW, &request) == 0, "lock");
}

bool File::try_lock() {
  auto request = whole_file();
  const bool locked = ::fcntl(descriptor_, F_OFD_SETLK, &request) == 0;
  check(locked || errno == EAGAIN || errno == EACCES, "lock");
  return locked;
}

bool File::is_locked_elsewhere() {
  auto request = whole_file();
  check(::fcntl(descriptor_, F_OFD_GETLK, &request) == 0, "lock");
  return request.l_type != F_UNLCK;
}

void make_folder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) fail("create", path, error);
}

}  // namespace millrace
