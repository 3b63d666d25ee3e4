#include "app/workspace.h"

#include <cstdlib>
#include <fstream>

#include "app/config_context.h"
#include "app/connections.h"
#include "app/lookup.h"
#include "app/setup.h"
#include "app/stored_credentials.h"
#include "app/vault.h"
#include "base/file.h"
#include "http/curl_transport.h"
#include "state/sqlite_store.h"

namespace millrace::app {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> process_environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

// The spool holds customers' data, so the folder is private and kept out of version control.
void create_own_folder(const fs::path& folder) {
  make_folder(folder);
  fs::permissions(folder, fs::perms::owner_all);
  std::ofstream(folder / ".gitignore") << "*\n";
}

}  // namespace

Services real_services(const fs::path& workspace, Clock& clock, const Announce& announce) {
  return {.clock = clock,
          .transport = std::make_shared<http::CurlTransport>(),
          .environment = process_environment,
          .platforms = all_platforms(),
          .destinations = all_destinations(workspace),
          .announce = announce};
}

void require_usable(const Diagnostics& unusable) {
  if (!unusable.empty()) throw Error(ErrorKind::definition, unusable.front().message, unusable.front().fix);
}

Workspace::Workspace(const fs::path& folder, Services services)
    : folder_(folder),
      own_folder_(folder / ".millrace"),
      services_(std::move(services)),
      vault_(std::make_shared<Vault>(*this)) {
  auto reading = config::read_definitions_file(folder / kDefinitionsFile, config_context(services_));
  definitions_ = std::move(reading.definitions);
  diagnostics_ = std::move(reading.diagnostics);
}

const fs::path& Workspace::own_folder() const {
  if (!fs::exists(own_folder_)) create_own_folder(own_folder_);
  return own_folder_;
}

bool Workspace::has_state() const {
  return fs::exists(own_folder_);
}

Vault& Workspace::vault() {
  return *vault_;
}

Diagnostics Workspace::connection_warnings(const std::string& connection) {
  // Whatever else is wrong with the credentials, the run fails with.
  const CredentialStatus status = credential_status(*this, connection);
  return status.health == CredentialHealth::expiring ? Diagnostics{*status.problem} : Diagnostics();
}

StateStore& Workspace::state() {
  const std::scoped_lock lock(mutex_);
  if (!state_) state_ = std::make_unique<state::SqliteStore>(own_folder());
  return *state_;
}

void Workspace::block(const std::string& scope, Instant until) {
  state().block(scope, until);
}

std::optional<Instant> Workspace::blocked_until(const std::string& scope) {
  return has_state() ? state().blocked_until(scope) : std::nullopt;
}

Source& Workspace::source(const std::string& connection) {
  const std::scoped_lock lock(mutex_);
  auto& source = sources_[connection];
  if (!source) {
    const auto& definition = look_up("connection", definitions_.connections, connection);
    require_usable(definition.unusable);
    SourceContext context{connection, services_.clock, *services_.transport, *this, services_.announce};
    if (definition.platform->sign_in() != nullptr) context.stored_credentials = stored_credentials(*this, definition);
    source = definition.platform->connect(definition.settings, std::move(context));
  }
  return *source;
}

bool Workspace::close_clients() {
  const std::scoped_lock lock(mutex_);
  const bool had_any = !sources_.empty() || !destinations_.empty();
  sources_.clear();
  destinations_.clear();
  return had_any;
}

Destination& Workspace::destination(const std::string& name) {
  const auto& definition = look_up("destination", definitions_.destinations, name);
  // Another key makes another destination. The old one stays, as a run may be using it.
  const std::string identity = key_fingerprint(*this, definition) + ' ' + name;
  const std::scoped_lock lock(mutex_);
  auto& destination = destinations_[identity];
  if (!destination) {
    require_usable(definition.unusable);
    const auto id_of = [](const DestinationDriver& driver) { return driver.type.id; };
    destination = look_up("type", services_.destinations, definition.type, id_of)
                      .make(definition.settings, {name, folder_, services_.clock, *services_.transport,
                                                  services_.environment, services_.announce});
  }
  return *destination;
}

}  // namespace millrace::app
