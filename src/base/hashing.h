#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace millrace {

// Reusable, for hashing many short texts on one thread.
class Sha256 {
 public:
  Sha256();

  // Lower-case hex, valid until the next call.
  std::string_view hex(std::string_view bytes);

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
  std::array<char, 64> hex_{};
};

std::string sha256_hex(std::string_view bytes);
std::string hmac_sha256_hex(std::string_view key, std::string_view bytes);
std::string random_uuid();

}  // namespace millrace
