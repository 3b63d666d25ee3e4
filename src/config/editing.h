#pragma once

#include <string>
#include <string_view>

#include "config/reader.h"
#include "model/edit.h"

// Text in, text out. Revisions, locks and the file are the caller's.
namespace millrace::config {

// The revision is left empty.
WrittenDefinitions read_written(std::string_view yaml, const Context& context);

struct EditedText {
  EditResult::Outcome outcome = EditResult::Outcome::refused;
  std::string yaml;  // Valid, unless the entry was not found or the edit refused.
  Diagnostics diagnostics;
  bool holds_secret = false;  // The entry has one written out.
};

// `has_stored_credentials` is about the connection that is edited, if one is.
EditedText apply_edit(std::string_view yaml, const Edit& edit, const Context& context, bool has_stored_credentials);

}  // namespace millrace::config
