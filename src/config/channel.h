#pragma once

#include <vector>

#include "config/reader.h"
#include "config/section.h"

namespace millrace::config {

const std::vector<SettingSpec>& channel_settings(ChannelType type);

// A mail channel's `security` and `port` are filled in from each other.
ChannelDefinition read_channel(const Node& entry, const Section<TransferDefinition>& transfers, const Context& context,
                               Findings& findings);

}  // namespace millrace::config
