#include "harness/postgres_server.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "base/format.h"
#include "base/text.h"

namespace millrace::testing {

PostgresServer::PostgresServer() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a socket");
  }
  socket_ = ends[0];
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) posix_spawn_file_actions_adddup2(&files, ends[1], stream);
  posix_spawn_file_actions_addchdir_np(&files, folder.path().c_str());

  std::array<std::string, 4> words{POSTGRES_SERVER_SCRIPT, folder.path(), POSTGRES_TEMPLATE, "PATH=" POSTGRES_PATH};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data()};
  const std::array<char*, 2> environment{words[3].data()};
  const int error = posix_spawn(&script_, arguments[0], &files, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " POSTGRES_SERVER_SCRIPT);
  ask("");
}

PostgresServer::~PostgresServer() {
  shutdown(socket_, SHUT_WR);
  waitpid(script_, nullptr, 0);
  close(socket_);
}

void PostgresServer::ask(std::string_view line) {
  send(socket_, line.data(), line.size(), MSG_NOSIGNAL);
  std::string answer;
  for (char letter = 0; read(socket_, &letter, 1) == 1 && letter != '\n';) answer += letter;
  const auto words = split(answer, ' ');
  if (words.size() != 2) throw std::runtime_error("PostgreSQL did not start");
  port_ = words[0];
  password_ = words[1];
}

std::string PostgresServer::url(const std::string& role, const std::string& database) const {
  return formatted("postgresql://{}:{}@127.0.0.1:{}/{}", role, password_, port_, database);
}

}  // namespace millrace::testing
