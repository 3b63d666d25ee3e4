#pragma once

#include <set>
#include <string>

#include "config/document.h"
#include "config/reader.h"
#include "model/edit.h"

// What keeps the API from reading a credential, or having it sent somewhere new. Refusals are thrown as
// Error(definition).
namespace millrace::config {

class SecretKeeper {
 public:
  // In a file with mistakes a secret may be anywhere, such as under a misspelt key, so more is hidden.
  SecretKeeper(const Context& context, bool file_has_mistakes);

  // The entry as a client may see it.
  [[nodiscard]] Node hide(FileSection section, Node entry) const;

  // The entry that a client sent, with its placeholders filled in from `old`, which may be null. Refuses a variable
  // that is new in its place, and a credential that would be kept for another host.
  [[nodiscard]] Node admit(FileSection section, Node entry, const Node* old, bool has_stored_credentials) const;

 private:
  void hide_misplaced(Node& node) const;

  const Context& context_;
  std::set<std::string> misplaced_keys_;
};

}  // namespace millrace::config
