#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/session.h"
#include "cli/table.h"

// One function per command. Each prints its result and returns its exit status, or throws Error.
namespace millrace::cli {

using Names = std::vector<std::string>;

// setup_commands.cpp
Exit init(Session& session);
Exit validate(Session& session);
Exit test(Session& session, const std::string& name);

// browse_commands.cpp
Exit accounts(Session& session, const std::string& connection, const Names& words);
Exit fields(Session& session, const std::string& platform, const std::string& report, const Names& words);
Exit presets(Session& session, const std::string& platform, const Names& words);
Exit preview(Session& session, const std::string& transfer, const std::string& table, std::size_t limit);
Exit query(Session& session, const std::string& sql, const std::string& destination, Format format);

// sync_commands.cpp
Exit plan(Session& session, const Names& transfers, const Names& tables);
Exit sync(Session& session, const Names& transfers, const Names& tables);
Exit resync(Session& session, const std::string& transfer, const Names& tables, const Intent& intent, bool confirmed);

// history_commands.cpp
Exit status(Session& session, const Names& transfers);
Exit runs(Session& session, const std::string& id, const std::string& transfer, int limit);

}  // namespace millrace::cli
