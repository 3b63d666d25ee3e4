#include "cli/command_set.h"

namespace millrace::cli {

void add_connect_commands(CommandSet& /*commands*/) {}

}  // namespace millrace::cli
