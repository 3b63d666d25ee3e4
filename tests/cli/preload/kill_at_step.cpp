// Preloaded into the real program, this kills it with SIGKILL just before its Nth step, where N is KILL_AT_STEP.
// A step is any call that sends a request, or that makes a file durable, shorter, renamed or gone. Of what is sent to
// PostgreSQL, the rows and each COMMIT are steps: the statements between two commits stand or fall together.
#include <dlfcn.h>
#include <sys/types.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace {

void count_step() {
  static std::atomic<long> steps_left = std::atol(std::getenv("KILL_AT_STEP"));
  if (--steps_left == 0) std::raise(SIGKILL);
}

template <typename Result, typename... Arguments>
Result call(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

template <typename Result, typename... Arguments>
Result step(const char* name, Arguments... arguments) {
  count_step();
  return call<Result>(name, arguments...);
}

bool is_step(std::string_view message) {
  using namespace std::string_view_literals;
  // PostgreSQL's messages start with a length, or with a letter and a length.
  const bool to_postgres = message.size() > 1 && message[1] == '\0';
  return !to_postgres || message.starts_with('d') || message.ends_with("COMMIT\0"sv);
}

}  // namespace

extern "C" {

int fsync(int file) {
  return step<int>("fsync", file);
}

int fdatasync(int file) {
  return step<int>("fdatasync", file);
}

int ftruncate(int file, off_t size) noexcept {
  return step<int>("ftruncate", file, size);
}

int unlink(const char* path) noexcept {
  return step<int>("unlink", path);
}

int remove(const char* path) noexcept {
  return step<int>("remove", path);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) noexcept {
  return step<int>("renameat2", from_folder, from, to_folder, to, flags);
}

ssize_t send(int socket, const void* bytes, size_t size, int flags) {
  if (is_step({static_cast<const char*>(bytes), size})) count_step();
  return call<ssize_t>("send", socket, bytes, size, flags);
}
}
