#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Argon2id, which takes 64 MB while it runs. A password is compared in Unicode's NFKC form, so that an accent counts
// the same however a keyboard composes it. Text that is not UTF-8 is Error(definition).
namespace millrace {

// Holds its own salt and cost.
std::string hash_password(std::string_view password);
bool password_matches(const std::string& hash, std::string_view password);

std::size_t password_length(std::string_view password);

}  // namespace millrace
