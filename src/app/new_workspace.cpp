#include "app/new_workspace.h"

#include <fcntl.h>

#include <fstream>

#include "app/workspace.h"
#include "base/file.h"

namespace millrace::embedded {
extern const std::string_view starter_yaml;
extern const std::string_view demo_yaml;
}  // namespace millrace::embedded

namespace millrace::app {
namespace {

namespace fs = std::filesystem;

std::string replaced(std::string_view text, std::string_view old_text, std::string_view new_text) {
  return std::string(text).replace(text.find(old_text), old_text.size(), new_text);
}

void write_new(const fs::path& folder, std::string_view text) {
  const fs::path file = folder / kDefinitionsFile;
  if (fs::exists(file)) {
    throw Error(ErrorKind::definition, file.string() + " already exists", "choose another folder with `-C`");
  }
  make_folder(folder);
  File(file, O_WRONLY | O_CREAT | O_EXCL).write(text);
}

// Only the connection's last two lines differ from one demo to the next. Any other difference is a user's edit.
bool is_untouched_demo(const fs::path& file) {
  std::ifstream input(file);
  std::string line;
  for (const auto& expected : split(trim(embedded::demo_yaml), '\n')) {
    if (!std::getline(input, line)) return false;
    if (line != expected &&
        !(expected.contains("SANDBOX_") && line.starts_with(expected.substr(0, expected.find(':'))))) {
      return false;
    }
  }
  return !std::getline(input, line);
}

}  // namespace

void write_starter(const fs::path& folder, bool has_token) {
  write_new(folder, replaced(embedded::starter_yaml, "access_token:", has_token ? "access_token:" : "# access_token:"));
}

void write_blank_if_new(const fs::path& folder) {
  if (fs::exists(folder / kDefinitionsFile) || fs::exists(folder / ".millrace")) return;
  write_new(folder,
            "# What Millrace syncs. Edit it here or through the API; the server follows either.\n"
            "connections:\ntransfers:\n");
}

void write_demo(const fs::path& folder, const std::string& sandbox_url, const std::string& sandbox_token) {
  if (is_untouched_demo(folder / kDefinitionsFile)) fs::remove(folder / kDefinitionsFile);
  write_new(folder,
            replaced(replaced(embedded::demo_yaml, "SANDBOX_URL", sandbox_url), "SANDBOX_TOKEN", sandbox_token));
}

}  // namespace millrace::app
