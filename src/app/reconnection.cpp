#include "app/reconnection.h"

#include <algorithm>

#include "app/controls.h"
#include "app/lookup.h"
#include "app/vault.h"
#include "base/text.h"
#include "http/memory_ledger.h"

namespace millrace::app {
namespace {

// The likely cause is that the wrong person signed in.
Diagnostics find_unseen_accounts(const Definitions& definitions, const std::string& connection,
                                 const std::vector<Account>& accounts) {
  Diagnostics warnings;
  for (const TransferDefinition& transfer : definitions.transfers) {
    if (transfer.connections != std::vector{connection} || !transfer.accounts.listed) continue;
    auto unseen = *transfer.accounts.listed;
    std::erase_if(unseen, [&](const std::string& id) {
      return !transfer.accounts.includes(id) || std::ranges::contains(accounts, id, &Account::id);
    });
    if (unseen.empty()) continue;
    warnings.push_back({Severity::warning,
                        formatted("the new credentials cannot see {} of transfer `{}`: {}",
                                  count_of(std::ssize(unseen), "account"), transfer.name, excerpt(join(unseen, ", "))),
                        "give their user access, or connect again as somebody who has it"});
  }
  return warnings;
}

}  // namespace

void ImpatientClock::sleep_until(Instant wake, const std::stop_token& stop) {
  if (wake > deadline_) {
    throw Error(ErrorKind::throttled, "the platform is too busy to check the credentials now",
                formatted("try again after {}", to_text(std::chrono::ceil<std::chrono::seconds>(wake))));
  }
  real_.sleep_until(wake, stop);
}

const ConnectionDefinition& connectable(const Workspace& workspace, const std::string& name) {
  const auto& connection = look_up("connection", workspace.definitions().connections, name);
  if (connection.platform->sign_in() == nullptr) {
    throw Error(ErrorKind::definition, formatted("{} has no sign-in", connection.platform->info().name),
                "give the connection its credentials in millrace.yaml");
  }
  if (!connection.unusable.empty()) {
    const Diagnostic& problem = connection.unusable.front();
    throw Error(ErrorKind::definition, problem.message, problem.fix + ", or remove that key from millrace.yaml");
  }
  if (!http::secret_setting(connection.settings, http::kTokenSetting).empty()) {
    throw Error(ErrorKind::definition,
                formatted("connection `{}` has an `{}` in millrace.yaml, which wins over a stored one", name,
                          http::kTokenSetting),
                http::replace_token_setting(name));
  }
  return connection;
}

Reconnection::Reconnection(Workspace& workspace, const std::string& connection, const std::stop_token& stop)
    : workspace_(workspace),
      connection_(connectable(workspace, connection)),
      sign_in_(*connection_.platform->sign_in()),
      clock_(workspace.clock()),
      context_{connection_.settings, *workspace.services().transport, clock_, stop,
               http::connect_command(connection) + " again"} {}

http::Tokens Reconnection::redeem(const std::string& code, const http::CodeBinding& binding) {
  context_.secrets.insert(context_.secrets.end(), {code, binding.verifier});
  return sign_in_.redeem(context_, code, binding);
}

SealedCredentials Reconnection::try_and_seal(http::Tokens tokens) {
  const Instant now = clock_.now();
  note_secrets(tokens);
  tokens = sign_in_.prolong(context_, sign_in_.inspect(context_, tokens));
  note_secrets(tokens);
  require_scopes(tokens);
  list_accounts(tokens);
  return workspace_.vault().seal(connection_, {.tokens = tokens, .connected_at = now, .obtained_at = now});
}

Connected Reconnection::conclude() {
  Connected connected{.status = credential_status(workspace_, connection_.name),
                      .accounts = accounts_.size(),
                      .resumed = resume_after_reconnect(workspace_, connection_.name),
                      .warnings = find_unseen_accounts(workspace_.definitions(), connection_.name, accounts_)};
  if (connected.status.problem) connected.warnings.push_back(*connected.status.problem);
  return connected;
}

void Reconnection::note_secrets(const http::Tokens& tokens) {
  for (const std::string& secret : sign_in_.credentials(connection_.settings, tokens, {}).secrets) {
    if (!std::ranges::contains(context_.secrets, secret)) context_.secrets.push_back(secret);
  }
}

void Reconnection::require_scopes(http::Tokens& tokens) const {
  if (!tokens.scopes) return;  // By RFC 6749, all that was asked for.
  auto missing = sign_in_.oauth(connection_.settings).scopes;
  std::erase_if(missing, [&](const std::string& scope) { return std::ranges::contains(*tokens.scopes, scope); });
  if (!missing.empty()) {
    throw Error(ErrorKind::permission, formatted("the permission `{}` was not granted", join(missing, "` and `")),
                context_.remedy + ", and grant all that is asked for");
  }
  // They are the server's words, and will be shown.
  for (std::string& scope : *tokens.scopes) scope = http::redact(scope, context_.secrets);
}

void Reconnection::list_accounts(const http::Tokens& tokens) {
  http::Credentials credentials = sign_in_.credentials(connection_.settings, tokens, context_.remedy);
  credentials.secrets = context_.secrets;
  // A wait that was imposed on the old credentials is not held against the new.
  http::MemoryLedger ledger;
  const SourceContext trial{.connection_name = connection_.name,
                            .clock = clock_,
                            .transport = context_.transport,
                            .quota = ledger,
                            .stored_credentials = http::fixed_credentials(std::move(credentials))};
  accounts_ = connection_.platform->connect(connection_.settings, trial)->list_accounts(context_.stop);
  if (accounts_.empty()) {
    throw Error(ErrorKind::permission, "the new credentials can see no account",
                "give their user access to one, or connect again as somebody who has it");
  }
}

}  // namespace millrace::app
