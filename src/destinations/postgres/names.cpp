#include "destinations/postgres/names.h"

#include "base/format.h"
#include "base/hashing.h"
#include "base/text.h"
#include "destinations/sql/connection.h"

namespace millrace::postgres {
namespace {

constexpr std::size_t kHashSize = 10;
constexpr std::size_t kTailSize = 15;
constexpr std::size_t kHeadSize = kLongestStoredName - kHashSize - kTailSize - 2;

}  // namespace

std::string stored_name(std::string_view name) {
  if (name.size() <= kLongestStoredName) return std::string(name);
  return formatted("{}_{}_{}", name.substr(0, kHeadSize), sha256_hex(name).substr(0, kHashSize),
                   name.substr(name.size() - kTailSize));
}

std::string identifier(std::string_view name) {
  return sql::identifier(stored_name(name));
}

std::string without_nul(std::string_view text) {
  return join(split(text, '\0'), "\uFFFD");
}

std::string literal(std::string_view text) {
  return sql::literal(without_nul(text));
}

}  // namespace millrace::postgres
