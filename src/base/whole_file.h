#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

// Failures are thrown as Error(storage).
namespace millrace {

// No more than the first `max_bytes`.
std::string read_start_of(const std::filesystem::path& path, std::size_t max_bytes);

// Readers find all of the old bytes or all of the new, also after a crash. A link to the file stays a link, and the
// file keeps its mode, and its owner if this user may give files away. A new file is private. Writers must take turns.
void replace_whole_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace millrace
