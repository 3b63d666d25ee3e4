#include "support/temp_dir.h"

#include <fstream>
#include <iterator>

#include "base/hashing.h"

namespace millrace::testing {

TempDir::TempDir() : path_(std::filesystem::temp_directory_path() / ("millrace-test-" + random_uuid())) {
  std::filesystem::create_directory(path_);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void TempDir::write(const std::string& name, std::string_view text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
}

std::string TempDir::read(const std::string& name) const {
  std::ifstream file(path_ / name, std::ios::binary);
  return {std::istreambuf_iterator(file), {}};
}

}  // namespace millrace::testing
