#pragma once

#include "config/reader.h"
#include "config/shapes.h"

namespace millrace::config {

ServerDefinition read_server(const Node& section, const Context& context, Findings& findings);

}  // namespace millrace::config
