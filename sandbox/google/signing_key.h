#pragma once

#include <string>
#include <string_view>

// The service account's RSA key, which is made on first use and lasts for the process.
namespace millrace::sandbox::google {

// PKCS #8, as in a key file.
std::string private_key_pem();

// RS256: PKCS #1 v1.5 over SHA-256.
bool is_signed(std::string_view text, std::string_view signature);

}  // namespace millrace::sandbox::google
