#include "process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace millrace::testing {
namespace {

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (auto& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Words in_scene(const Scene& scene, const Words& arguments) {
  Words all{"-C", scene.folder.path(), "--now", to_text(scene.clock.now())};
  all.append_range(arguments);
  return all;
}

}  // namespace

Process::Process(Words arguments, Words environment, const Launch& launch) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, launch.input.c_str(), O_RDONLY | O_NOCTTY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (output_.path() / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (output_.path() / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  arguments.insert(arguments.begin(), launch.program.empty() ? MILLRACE_PROGRAM : launch.program);
  const int error = posix_spawn(&id_, arguments.front().c_str(), &files, nullptr, pointers_to(arguments).data(),
                                pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start millrace");
}

Process::Process(const Scene& scene, const Words& arguments, Words environment, const Launch& launch)
    : Process(in_scene(scene, arguments), std::move(environment), launch) {}

Outcome Process::wait() {
  int status = 0;
  rusage usage{};
  wait4(id_, &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), output_.read("out"), output_.read("err"),
          usage.ru_maxrss * 1024 / 1'000'000};
}

}  // namespace millrace::testing
