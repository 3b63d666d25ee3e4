#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/diagnostic.h"
#include "model/query.h"
#include "model/quota_ledger.h"
#include "model/source.h"
#include "model/table_definition.h"

namespace millrace {

namespace http {
class CredentialSource;
class SignIn;
class Transport;
}  // namespace http

struct Report {
  std::string id;
  std::string description;
};

// A table definition that a user could have written.
struct Preset {
  std::string name;
  std::string description;
  TableDefinition table;
  std::optional<Mode> mode;  // Where the usual default is not the best.
  bool in_default_group = false;
};

struct PlatformInfo {
  std::string id;
  std::string name;
  int default_refresh_window = 0;  // Days; covers the platform's settling time.
  std::vector<SettingSpec> connection_settings;
  std::vector<SettingSpec> table_options;
  std::vector<Report> reports;  // The first is the default.
  std::vector<Field> fields;    // An id may appear more than once, for different reports.
  std::vector<Preset> presets;
};

// What a source works with. All of it outlives the source.
struct SourceContext {
  std::string connection_name;
  Clock& clock;
  http::Transport& transport;
  QuotaLedger& quota;
  // Tells the user, now, why nothing seems to happen: a long wait, a slow report. Called from any thread.
  std::function<void(const std::string&)> announce = [](const std::string&) {};
  // What `millrace connect` has stored or will store, for a platform with a SignIn. See `http::credentials_for`.
  std::shared_ptr<http::CredentialSource> stored_credentials;
};

// A problem with a table, and the field or option at fault (if one is), so that it can be given a line.
struct TableProblem {
  Diagnostic diagnostic;
  std::string subject;
};

// What is known about a platform without the network. Immutable.
class Platform {
 public:
  virtual ~Platform() = default;

  [[nodiscard]] virtual const PlatformInfo& info() const = 0;

  // A catalogued field, or one from an open family, such as a Meta action type.
  [[nodiscard]] virtual std::optional<Field> find_field(std::string_view report, std::string_view id) const = 0;

  // The one spelling of an account id, or empty if the text cannot be one.
  [[nodiscard]] virtual std::optional<std::string> canonical_account_id(std::string_view text) const = 0;

  // Takes a table whose report, fields, conditions and options are each valid. Adds an error to `problems` for each
  // combination that the platform would reject or answer wrongly, and notes for what may surprise.
  [[nodiscard]] virtual Query resolve(const TableDefinition& table, std::vector<TableProblem>& problems) const = 0;

  // How `millrace connect` gets credentials. Null if they can only be settings.
  [[nodiscard]] virtual const http::SignIn* sign_in() const { return nullptr; }

  // Sends nothing. Throws Error(auth) if neither the settings nor the context can hold credentials.
  [[nodiscard]] virtual std::unique_ptr<Source> connect(const Settings& settings, SourceContext context) const = 0;
};

}  // namespace millrace
