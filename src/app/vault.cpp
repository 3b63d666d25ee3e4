#include "app/vault.h"

#include "base/format.h"
#include "base/text.h"
#include "http/sign_in.h"
#include "model/json.h"
#include "state/sqlite_credentials.h"

namespace millrace::app {
namespace {

using state::VaultKey;

constexpr const char* kKeyVariable = "MILLRACE_KEY";
constexpr const char* kKeyFileVariable = "MILLRACE_KEY_FILE";
constexpr const char* kKeyFile = "key";

std::string context_of(const SealedCredentials& credentials) {
  return credentials.connection + '\0' + credentials.binding;
}

std::string text_of(const Grant& grant) {
  const http::Tokens& tokens = grant.tokens;
  return dump({{"access_token", tokens.access_token},
               {"refresh_token", tokens.refresh_token},
               {"expires_at", text_or_null(tokens.expires_at)},
               {"refresh_expires_at", text_or_null(tokens.refresh_expires_at)},
               {"scopes", tokens.scopes ? Json(*tokens.scopes) : Json()},
               {"connected_at", to_text(grant.connected_at)},
               {"obtained_at", to_text(grant.obtained_at)},
               {"refused_at", text_or_null(grant.refused_at)}});
}

Grant grant_in(const std::string& text) {
  const Json json = Json::parse(text);
  const auto instant = [&](const char* key) {
    return json.at(key).is_null() ? std::nullopt : parse_instant(json.at(key).get<std::string>());
  };
  Grant grant{.tokens = {.access_token = json.at("access_token"),
                         .refresh_token = json.at("refresh_token"),
                         .expires_at = instant("expires_at"),
                         .refresh_expires_at = instant("refresh_expires_at")},
              .connected_at = instant("connected_at").value(),
              .obtained_at = instant("obtained_at").value(),
              .refused_at = instant("refused_at")};
  if (!json.at("scopes").is_null()) grant.tokens.scopes = json.at("scopes").get<std::vector<std::string>>();
  return grant;
}

}  // namespace

std::string binding_of(const ConnectionDefinition& connection) {
  const PlatformInfo& platform = connection.platform->info();
  std::vector<std::string> hosts;
  for (const SettingSpec& spec : platform.connection_settings) {
    const std::string value = setting(connection.settings, spec.name);
    if ((spec.type == SettingType::url || spec.names_host) && !value.empty()) hosts.push_back(spec.name + ' ' + value);
  }
  return formatted("{} with {}", platform.id, join(hosts, " and "));
}

CredentialStore& Vault::store() {
  const std::scoped_lock lock(mutex_);
  if (!store_) store_ = state::open_credential_store(workspace_.own_folder());
  return *store_;
}

std::optional<SealedCredentials> Vault::find(const std::string& connection) {
  return workspace_.has_state() ? store().find(connection) : std::nullopt;
}

Grant Vault::open(const ConnectionDefinition& connection, const SealedCredentials& credentials) {
  if (credentials.binding != binding_of(connection)) {
    throw Error(ErrorKind::auth,
                formatted("the credentials of connection `{}` were given for {}, and are sent nowhere else",
                          connection.name, credentials.binding),
                formatted("undo the change in millrace.yaml, or {}", http::connect_command(connection.name)));
  }
  const auto text = key_of(credentials).open(credentials.sealed, context_of(credentials));
  if (!text) {
    throw Error(ErrorKind::auth, formatted("the stored credentials of connection `{}` are damaged", connection.name),
                http::connect_command(connection.name));
  }
  return grant_in(*text);
}

SealedCredentials Vault::seal(const ConnectionDefinition& connection, const Grant& grant) {
  const VaultKey key = sealing_key();
  SealedCredentials credentials{.connection = connection.name, .binding = binding_of(connection), .key_id = key.id()};
  credentials.sealed = key.seal(text_of(grant), context_of(credentials));
  return credentials;
}

void Vault::update(const SealedCredentials& before, const Grant& grant) {
  store().replace(before, key_of(before).seal(text_of(grant), context_of(before)));
}

VaultKey Vault::sealing_key() {
  auto key = given_key();
  if (!store().sealed_otherwise(key ? key->id() : "").empty()) {
    // Another process may just have made the first key, and stored something under it.
    if (!key) key = given_key();
    if (!key || !store().sealed_otherwise(key->id()).empty()) throw key_mismatch(key);
  }
  return key ? *key : VaultKey::create(workspace_.own_folder() / kKeyFile);
}

std::optional<VaultKey> Vault::given_key() const {
  const auto variable = [&](const char* name) { return workspace_.services().environment(name).value_or(""); };
  if (const std::string text = variable(kKeyVariable); !text.empty()) return VaultKey(text, kKeyVariable);
  const std::string named = variable(kKeyFileVariable);
  if (named.empty()) return VaultKey::read(workspace_.own_folder() / kKeyFile);
  if (auto key = VaultKey::read(named)) return key;
  throw Error(ErrorKind::storage, formatted("{} names {}, which does not exist", kKeyFileVariable, named),
              "correct the path, or put the key there");
}

VaultKey Vault::key_of(const SealedCredentials& credentials) {
  std::unique_lock lock(mutex_);
  if (opening_key_ && opening_key_->id() == credentials.key_id) return *opening_key_;
  lock.unlock();
  const auto key = given_key();
  if (!key || key->id() != credentials.key_id) throw key_mismatch(key);
  lock.lock();
  return opening_key_.emplace(*key);
}

Error Vault::key_mismatch(const std::optional<VaultKey>& key) {
  const std::string file = (workspace_.own_folder() / kKeyFile).lexically_normal();
  return {ErrorKind::storage,
          key ? formatted("the stored credentials were encrypted with another key than that in {}", key->origin())
              : formatted("the key to the stored credentials is missing: {} is not set, and {} does not exist",
                          kKeyVariable, file),
          formatted("give Millrace the key that was used before; if it is lost, run `millrace disconnect {}` and "
                    "connect again",
                    join(store().sealed_otherwise(key ? key->id() : ""), " "))};
}

}  // namespace millrace::app
