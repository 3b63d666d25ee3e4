#include "http/google_assertion.h"

#include <openssl/evp.h>
#include <openssl/pem.h>

#include <memory>

#include "base/base64.h"
#include "base/error.h"
#include "base/format.h"
#include "model/json.h"

namespace millrace::http {
namespace {

constexpr std::chrono::seconds kLifetime = std::chrono::hours(1);

// Empty if the key cannot sign.
std::string sign_rs256(const std::string& pem, const std::string& text) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                                         BIO_free);
  std::string no_passphrase;  // Without one, OpenSSL would ask the terminal.
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(source.get(), nullptr, nullptr, no_passphrase.data()), EVP_PKEY_free);
  if (!key || EVP_PKEY_is_a(key.get(), "RSA") != 1) return {};

  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(static_cast<std::size_t>(EVP_PKEY_get_size(key.get())), '\0');
  std::size_t size = signature.size();
  const bool is_signed = EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
                         EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                                        reinterpret_cast<const unsigned char*>(text.data()), text.size()) == 1;
  return is_signed ? signature : "";
}

}  // namespace

std::string google_assertion(const GoogleIdentity& identity, const std::string& scope, Instant now) {
  const auto issued = std::chrono::floor<std::chrono::seconds>(now).time_since_epoch();
  Json header{{"alg", "RS256"}, {"typ", "JWT"}};
  if (!identity.private_key_id.empty()) header["kid"] = identity.private_key_id;
  const Json claims{{"iss", identity.client_email},
                    {"scope", scope},
                    {"aud", "https://oauth2.googleapis.com/token"},
                    {"iat", issued.count()},
                    {"exp", (issued + kLifetime).count()}};
  const std::string unsigned_part = to_base64(dump(header)) + "." + to_base64(dump(claims));
  const std::string signature = sign_rs256(identity.private_key, unsigned_part);
  if (signature.empty()) {
    throw Error(ErrorKind::auth, formatted("the private key of {} is damaged", identity.description),
                "create a new JSON key for it, and save the file unchanged");
  }
  return unsigned_part + "." + to_base64(signature);
}

}  // namespace millrace::http
