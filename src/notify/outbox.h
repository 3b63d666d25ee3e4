#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "base/clock.h"
#include "model/incident_store.h"
#include "notify/incidents.h"

namespace millrace::notify {

// One for each channel that the news concerns.
std::vector<Letter> letters_for(std::optional<News> news, const std::vector<ChannelDefinition>& channels, Instant now);

using Send = std::function<void(const ChannelDefinition&, const Message&)>;

// Sends each channel's letters in order, until one fails or is not yet due. Returns warnings.
Diagnostics deliver(IncidentStore& store, const std::vector<ChannelDefinition>& channels, const Clock& clock,
                    const Send& send, const std::stop_token& stop);

}  // namespace millrace::notify
