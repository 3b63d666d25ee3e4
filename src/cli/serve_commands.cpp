#include "cli/command_set.h"

namespace millrace::cli {

void add_serve_commands(CommandSet& /*commands*/) {}

}  // namespace millrace::cli
