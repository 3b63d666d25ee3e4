#include "base/hashing.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <uuid/uuid.h>

#include <stdexcept>

namespace millrace {
namespace {

using Digest = std::array<unsigned char, 32>;

std::string_view write_hex(const Digest& digest, std::array<char, 64>& hex) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  char* out = hex.data();
  for (const unsigned byte : digest) {
    *out++ = kDigits[byte >> 4U];
    *out++ = kDigits[byte & 15U];
  }
  return {hex.data(), hex.size()};
}

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL could not compute SHA-256");
}

}  // namespace

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  require(context_ && EVP_DigestInit_ex2(context_.get(), EVP_sha256(), nullptr) == 1);
}

std::string_view Sha256::hex(std::string_view bytes) {
  Digest digest{};
  require(EVP_DigestInit_ex2(context_.get(), nullptr, nullptr) == 1 &&
          EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1 &&
          EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
  return write_hex(digest, hex_);
}

std::string sha256_hex(std::string_view bytes) {
  return std::string(Sha256().hex(bytes));
}

std::string hmac_sha256_hex(std::string_view key, std::string_view bytes) {
  Digest digest{};
  require(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
               reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data(), nullptr) != nullptr);
  std::array<char, 64> hex{};
  return std::string(write_hex(digest, hex));
}

std::string random_uuid() {
  std::array<unsigned char, sizeof(uuid_t)> uuid{};
  uuid_generate_random(uuid.data());
  std::array<char, UUID_STR_LEN> text{};
  uuid_unparse_lower(uuid.data(), text.data());
  return text.data();
}

}  // namespace millrace
