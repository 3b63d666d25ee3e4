#include "base/password.h"

#include <sodium.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "base/error.h"

namespace millrace {
namespace {

std::string normalised(std::string_view password) {
  constexpr auto kNfkc = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT);
  std::unique_ptr<utf8proc_uint8_t, decltype([](void* memory) { std::free(memory); })> bytes;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(password.data()), std::ssize(password),
                                 std::out_ptr(bytes), kNfkc);
  if (size < 0) throw Error(ErrorKind::definition, "the password is not UTF-8 text", "send it as UTF-8");
  return {bytes.get(), bytes.get() + size};
}

void require(bool succeeded) {
  if (!succeeded) throw Error(ErrorKind::storage, "cannot hash the password", "check that 64 MB of memory are free");
}

}  // namespace

std::string hash_password(std::string_view password) {
  const std::string text = normalised(password);
  std::array<char, crypto_pwhash_argon2id_STRBYTES> hash{};
  require(sodium_init() >= 0 &&
          crypto_pwhash_argon2id_str(hash.data(), text.data(), text.size(), crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                                     crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE) == 0);
  return hash.data();
}

bool password_matches(const std::string& hash, std::string_view password) {
  const std::string text = normalised(password);
  require(sodium_init() >= 0);
  return crypto_pwhash_argon2id_str_verify(hash.c_str(), text.data(), text.size()) == 0;
}

std::size_t password_length(std::string_view password) {
  const auto starts_a_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  return static_cast<std::size_t>(std::ranges::count_if(normalised(password), starts_a_character));
}

}  // namespace millrace
