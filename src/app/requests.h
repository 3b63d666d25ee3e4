#pragma once

#include <string>
#include <vector>

#include "engine/environment.h"

// Turns the names that a user gave into work for the engine. Wrong names and combinations are Error(definition).
namespace millrace::app {

// All of them if no name is given.
std::vector<const TransferDefinition*> select_transfers(const Definitions& definitions,
                                                        const std::vector<std::string>& names);

// By its key or its name in the warehouse.
const TransferTable& select_table(const TransferDefinition& transfer, const std::string& name);

// One request for each named transfer that has any of the named tables. No names mean all.
std::vector<engine::RunRequest> make_requests(const Definitions& definitions, const std::vector<std::string>& transfers,
                                              const std::vector<std::string>& tables, const Intent& intent,
                                              const std::stop_token& stop);

// Throws if the transfer's connections or destination cannot be used.
void require_ready(const Definitions& definitions, const TransferDefinition& transfer);

// The only one, or the only one that transfers load into, if no name is given.
const DestinationDefinition& select_destination(const Definitions& definitions, const std::string& name);

}  // namespace millrace::app
