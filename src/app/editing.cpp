#include "app/editing.h"

#include <fcntl.h>

#include "app/config_context.h"
#include "app/connections.h"
#include "base/file.h"
#include "base/hashing.h"
#include "base/whole_file.h"
#include "config/editing.h"

namespace millrace::app {
namespace {

namespace fs = std::filesystem;
using Outcome = EditResult::Outcome;

// One reader or writer at a time, across processes.
class DefinitionsFile {
 public:
  explicit DefinitionsFile(const Workspace& workspace)
      : path_(workspace.folder() / kDefinitionsFile), lock_(workspace.own_folder() / "editing.lock", O_RDWR | O_CREAT) {
    lock_.lock();
    const fs::path salt = workspace.own_folder() / "revision.salt";
    if (!fs::exists(salt)) replace_whole_file(salt, random_uuid());
    salt_ = read_start_of(salt, 64);
  }

  [[nodiscard]] std::string read() const { return config::definitions_bytes(path_); }
  void write(std::string_view yaml) const { replace_whole_file(path_, yaml); }

  [[nodiscard]] bool is_open_to_all() const {
    return (fs::status(path_).permissions() & fs::perms::others_read) != fs::perms::none;
  }

  // A bare hash would let a client try out guesses at a password in the file.
  [[nodiscard]] std::string revision_of(std::string_view yaml) const {
    return hmac_sha256_hex(salt_, yaml).substr(0, 32);
  }

 private:
  fs::path path_;
  File lock_;
  std::string salt_;
};

EditResult stale(std::string revision) {
  return {.outcome = Outcome::stale,
          .revision = std::move(revision),
          .diagnostics = {{.message = "millrace.yaml has changed since it was read",
                           .fix = "read it again, and repeat the change",
                           .kind = ErrorKind::conflict}}};
}

}  // namespace

WrittenDefinitions read_written_definitions(Workspace& workspace) {
  const DefinitionsFile file(workspace);
  const std::string yaml = file.read();
  WrittenDefinitions written = config::read_written(yaml, config_context(workspace.services()));
  written.revision = file.revision_of(yaml);
  return written;
}

EditResult edit_definitions(Workspace& workspace, const Edit& edit) {
  const DefinitionsFile file(workspace);
  const std::string yaml = file.read();
  const std::string revision = file.revision_of(yaml);
  if (edit.revision != revision) return stale(revision);

  const bool has_credentials = edit.section == FileSection::connections && has_stored_credentials(workspace, edit.name);
  auto [outcome, text, diagnostics, holds_secret] =
      config::apply_edit(yaml, edit, config_context(workspace.services()), has_credentials);
  if (holds_secret && file.is_open_to_all()) {
    diagnostics.push_back({Severity::warning,
                           "this entry holds a secret, and other users of the machine may read millrace.yaml",
                           "run `chmod 600 millrace.yaml`"});
  }
  if (edit.dry_run || outcome == Outcome::refused || outcome == Outcome::not_found || text == yaml) {
    return {outcome, revision, std::move(diagnostics)};
  }
  // A text editor takes no lock, and may have saved while the edit was checked.
  if (const std::string latest = file.read(); latest != yaml) return stale(file.revision_of(latest));
  file.write(text);
  return {outcome, file.revision_of(text), std::move(diagnostics)};
}

}  // namespace millrace::app
