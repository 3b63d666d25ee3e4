#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// These make the folder if it is missing. They throw Error(definition) rather than overwrite a user's file.
namespace millrace::app {

inline constexpr std::string_view kStarterTokenVariable = "META_TOKEN";

// Without a token in the environment, the line that asks for one is commented out, so that the file is valid.
void write_starter(const std::filesystem::path& folder, bool has_token);

// For a server that is set up through its API. It leaves alone a folder that has, or has had, a millrace.yaml.
void write_blank_if_new(const std::filesystem::path& folder);

// Replaces the file of an earlier demo.
void write_demo(const std::filesystem::path& folder, const std::string& sandbox_url, const std::string& sandbox_token);

}  // namespace millrace::app
