#include "cli/command_set.h"

namespace millrace::cli {

void add_schedule_commands(CommandSet& /*commands*/) {}

}  // namespace millrace::cli
