#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "model/definitions.h"

namespace millrace::config {

// What a file may refer to. The platforms must outlive the definitions.
struct Context {
  std::vector<const Platform*> platforms;
  std::vector<DestinationType> destination_types;  // The first is the type of the implicit destination.
  std::function<std::optional<std::string>(const std::string&)> environment;
};

struct Reading {
  Definitions definitions;  // Usable only if the diagnostics hold no error.
  Diagnostics diagnostics;  // Sorted by line, with no repeats.
};

// Whatever is wrong with the text is a diagnostic, never an exception.
Reading read_definitions(std::string_view yaml, const Context& context);
Reading read_definitions_file(const std::filesystem::path& path, const Context& context);

// As much of the file as `read_definitions` needs. Throws Error(storage).
std::string definitions_bytes(const std::filesystem::path& path);

// What would stop some transfer but need not stop the others, so that only `validate` reports it: every `unusable`,
// and two transfers that certainly claim the same account of one warehouse table.
Diagnostics check_readiness(const Definitions& definitions);

}  // namespace millrace::config
