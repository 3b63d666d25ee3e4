#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace millrace::state {

// Seals texts with XChaCha20-Poly1305. Failures are thrown as Error(storage).
class VaultKey {
 public:
  // `text` is the key as people keep it, and `origin` says where, for messages.
  VaultKey(std::string_view text, std::string origin);

  // Nothing if there is no such file. Refuses one that other users can get at.
  static std::optional<VaultKey> read(const std::filesystem::path& file);
  // Makes a random key, unless the file is there by now. The file appears whole or not at all.
  static VaultKey create(const std::filesystem::path& file);

  // Tells keys apart, and gives nothing away.
  [[nodiscard]] std::string id() const { return derive("id"); }
  [[nodiscard]] const std::string& origin() const { return origin_; }

  // What is sealed opens only with the same `context`.
  [[nodiscard]] std::string seal(std::string_view plain, std::string_view context) const;
  [[nodiscard]] std::optional<std::string> open(std::string_view sealed, std::string_view context) const;

  // 43 URL-safe characters that only a holder of the key can work out from `purpose`.
  [[nodiscard]] std::string derive(std::string_view purpose) const;

 private:
  std::string sealing_key_;
  std::string deriving_key_;
  std::string origin_;
};

}  // namespace millrace::state
