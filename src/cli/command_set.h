#pragma once

#include <functional>
#include <string>

#include "cli/session.h"

namespace CLI {
class App;
}

namespace millrace::cli {

// Where commands are declared. An action prints its result and returns its exit status, or throws Error.
class CommandSet {
 public:
  using Action = std::function<Exit(Session&)>;

  virtual ~CommandSet() = default;

  // Returns the command, for its options to be added.
  virtual CLI::App& add(const std::string& name, const std::string& description, const Action& action) = 0;
};

void add_connect_commands(CommandSet& commands);
void add_schedule_commands(CommandSet& commands);
void add_serve_commands(CommandSet& commands);

}  // namespace millrace::cli
