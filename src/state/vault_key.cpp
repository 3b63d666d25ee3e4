#include "state/vault_key.h"

#include <fcntl.h>
#include <sodium.h>

#include <fstream>

#include "base/base64.h"
#include "base/error.h"
#include "base/file.h"
#include "base/format.h"
#include "base/text.h"

namespace millrace::state {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kShortestKey = 32;
constexpr std::size_t kLongestKey = 1024;
constexpr std::size_t kNonceBytes = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
constexpr std::size_t kTagBytes = crypto_aead_xchacha20poly1305_ietf_ABYTES;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* room_in(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

std::string keyed_hash(std::string_view key, std::string_view text) {
  std::string hash(crypto_generichash_BYTES, '\0');
  crypto_generichash(room_in(hash), hash.size(), bytes_of(text), text.size(), bytes_of(key), key.size());
  return hash;
}

}  // namespace

VaultKey::VaultKey(std::string_view text, std::string origin) : origin_(std::move(origin)) {
  if (sodium_init() < 0) throw Error(ErrorKind::storage, "libsodium cannot start");
  text = trim(text);
  if (text.size() < kShortestKey || text.size() > kLongestKey) {
    throw Error(ErrorKind::storage,
                formatted("{} does not hold a key of {} to {} characters", origin_, kShortestKey, kLongestKey),
                "put the key back; for a first one, use the output of `openssl rand -base64 32`");
  }
  sealing_key_ = keyed_hash("millrace: sealing", text);
  deriving_key_ = keyed_hash("millrace: deriving", text);
}

std::optional<VaultKey> VaultKey::read(const fs::path& file) {
  std::error_code ignored;
  const fs::file_status status = fs::status(file, ignored);
  if (status.type() == fs::file_type::not_found) return std::nullopt;
  const std::string name = file.lexically_normal();
  std::ifstream stream;
  if (fs::is_regular_file(status)) stream.open(file);
  if (!stream.is_open()) {
    throw Error(ErrorKind::storage, formatted("cannot read the key file {}", name),
                "check that it is a file, and run Millrace as the user who owns it");
  }
  if ((status.permissions() & (fs::perms::group_all | fs::perms::others_all)) != fs::perms::none) {
    throw Error(ErrorKind::storage, formatted("other users have access to the key file {}", name),
                formatted("run `chmod 600 {}`", name));
  }
  std::string text(2 * kLongestKey, '\0');
  text.resize(static_cast<std::size_t>(stream.read(text.data(), std::ssize(text)).gcount()));
  return VaultKey(text, "the key file " + name);
}

VaultKey VaultKey::create(const fs::path& file) {
  File creating(file.parent_path() / "locks" / "key", O_RDWR | O_CREAT);
  creating.lock();
  if (!fs::exists(file)) {
    const fs::path draft = fs::path(file) += ".new";
    fs::remove(draft);
    File written(draft, O_WRONLY | O_CREAT | O_EXCL);
    written.write(random_token() + '\n');
    written.sync();
    fs::rename(draft, file);
    File(file.parent_path(), O_RDONLY | O_DIRECTORY).sync();
  }
  return read(file).value();
}

std::string VaultKey::seal(std::string_view plain, std::string_view context) const {
  std::string box(kNonceBytes + plain.size() + kTagBytes, '\0');
  randombytes_buf(box.data(), kNonceBytes);
  crypto_aead_xchacha20poly1305_ietf_encrypt(room_in(box) + kNonceBytes, nullptr, bytes_of(plain), plain.size(),
                                             bytes_of(context), context.size(), nullptr, bytes_of(box),
                                             bytes_of(sealing_key_));
  return to_base64(box);
}

std::optional<std::string> VaultKey::open(std::string_view sealed, std::string_view context) const {
  const std::string box = from_base64(sealed).value_or("");
  if (box.size() < kNonceBytes + kTagBytes) return std::nullopt;
  std::string plain(box.size() - kNonceBytes - kTagBytes, '\0');
  if (crypto_aead_xchacha20poly1305_ietf_decrypt(room_in(plain), nullptr, nullptr, bytes_of(box) + kNonceBytes,
                                                 box.size() - kNonceBytes, bytes_of(context), context.size(),
                                                 bytes_of(box), bytes_of(sealing_key_)) != 0) {
    return std::nullopt;
  }
  return plain;
}

std::string VaultKey::derive(std::string_view purpose) const {
  return to_base64(keyed_hash(deriving_key_, purpose));
}

}  // namespace millrace::state
