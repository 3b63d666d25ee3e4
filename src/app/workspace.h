#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/registry.h"
#include "engine/environment.h"

namespace millrace::app {

class Vault;

inline constexpr std::string_view kDefinitionsFile = "millrace.yaml";

// What a workspace reaches the world through. Tests replace parts of it.
struct Services {
  Clock& clock;
  std::shared_ptr<http::Transport> transport;
  std::function<std::optional<std::string>(const std::string&)> environment;
  std::vector<const Platform*> platforms;
  std::vector<DestinationDriver> destinations;
  Announce announce;
};

Services real_services(const std::filesystem::path& workspace, Clock& clock, const Announce& announce);

// A folder with a millrace.yaml. Its state, sources and destinations are opened when first asked for. Thread-safe.
class Workspace final : public engine::Environment, private QuotaLedger {
 public:
  Workspace(const std::filesystem::path& folder, Services services);

  // What reading millrace.yaml found. If that is an error, nothing else here may be used.
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // Holds the state. Asking creates it.
  [[nodiscard]] const std::filesystem::path& own_folder() const;
  [[nodiscard]] const Services& services() const { return services_; }

  [[nodiscard]] const Definitions& definitions() const override { return definitions_; }
  Clock& clock() override { return services_.clock; }
  StateStore& state() override;
  [[nodiscard]] std::filesystem::path spool_folder() const override { return own_folder_ / "spool"; }
  Source& source(const std::string& connection) override;
  Destination& destination(const std::string& name) override;
  // Frees the sources and destinations, with their buffers. Nobody may be using one. Returns whether there were any.
  bool close_clients();
  // What a run through this connection should say, such as that its token expires soon. Sends and throws nothing.
  Diagnostics connection_warnings(const std::string& connection);

  // Whether there is state. Asking does not create it.
  [[nodiscard]] bool has_state() const;
  Vault& vault();

 private:
  // These go to the state, but asking does not create it.
  void block(const std::string& scope, Instant until) override;
  std::optional<Instant> blocked_until(const std::string& scope) override;

  std::filesystem::path folder_;
  std::filesystem::path own_folder_;
  Services services_;
  Definitions definitions_;
  Diagnostics diagnostics_;

  std::mutex mutex_;
  std::unique_ptr<StateStore> state_;
  std::shared_ptr<Vault> vault_;
  std::map<std::string, std::unique_ptr<Source>> sources_;
  std::map<std::string, std::unique_ptr<Destination>> destinations_;
};

// Throws Error(definition) for the first thing that makes a connection or destination unusable.
void require_usable(const Diagnostics& unusable);

}  // namespace millrace::app
