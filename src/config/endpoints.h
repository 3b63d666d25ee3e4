#pragma once

#include "config/reader.h"
#include "config/shapes.h"

// The two ends of a transfer.
namespace millrace::config {

// From the `platform` key of a connection or table group. Null after a mistake.
const Platform* read_platform(const Node& entry, const Context& context, Findings& findings);

ConnectionDefinition read_connection(const Node& entry, const Context& context, Findings& findings);

// Its location stays empty unless its settings are whole.
DestinationDefinition read_destination(const Node& entry, const Context& context, Findings& findings);

// The destination of a file that defines none. The context must have a destination type.
DestinationDefinition implicit_destination(const Context& context, Findings& findings);

}  // namespace millrace::config
