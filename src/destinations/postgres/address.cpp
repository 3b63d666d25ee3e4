#include "destinations/postgres/address.h"

#include <libpq-fe.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/format.h"
#include "base/loopback.h"
#include "base/text.h"

namespace millrace::postgres {
namespace {

using Options = std::map<std::string, std::string>;

constexpr auto kUrlFix =
    "write `postgresql://USER:PASSWORD@HOST:PORT/DATABASE`, with `%`, `@`, `/` and `?` in the user and the password as "
    "`%25`, `%40`, `%2F` and `%3F`";
constexpr auto kDefaultPort = "5432";

// The empty ones keep libpq from taking a value from the environment.
const Options kDefaults{
    {"application_name", "millrace"},
    {"connect_timeout", "10"},
    {"gssencmode", "disable"},
    {"hostaddr", ""},
    {"keepalives_count", "6"},
    {"keepalives_idle", "30"},
    {"keepalives_interval", "10"},
    {"options", ""},
    {"password", ""},
    {"port", kDefaultPort},
    {"tcp_user_timeout", "120000"},
};

[[noreturn]] void refuse(std::string_view cause, const std::string& fix = kUrlFix) {
  throw Error(ErrorKind::definition, formatted("`url` {}", cause), fix);
}

// libpq would take the rest of such a password for the host or the database, which messages name.
bool has_stray_at_sign(std::string_view url) {
  if (!url.starts_with("postgres")) return false;
  url.remove_prefix(std::min(url.find("://"), url.size() - 3) + 3);
  url.remove_prefix(std::min(url.find_first_of("@/"), url.size()));
  return url.substr(0, url.find('?')).find('@', 1) != std::string_view::npos;
}

Options parse(const std::string& url) {
  // libpq's own reason would quote the URL.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parsed(PQconninfoParse(url.c_str(), nullptr),
                                                                            PQconninfoFree);
  if (!parsed || has_stray_at_sign(url)) refuse("is not a PostgreSQL address");
  Options options;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr && *option->val != '\0') options[option->keyword] = option->val;
  }
  if (!options.contains("host")) refuse("names no host");
  if (!options.contains("dbname")) refuse("names no database");
  for (const char* key : {"service", "replication", "sslkeylogfile"}) {
    if (options.contains(key)) refuse(formatted("has `{}`, which Millrace does not take", key), "remove it");
  }
  return options;
}

bool is_socket_folder(const std::string& host) {
  return host.starts_with('/');
}

bool stays_on_this_machine(const Options& options) {
  const std::string& hosts = options.at(options.at("hostaddr").empty() ? "host" : "hostaddr");
  return std::ranges::all_of(
      split(hosts, ','), [](const std::string& host) { return is_socket_folder(host) || is_loopback(to_lower(host)); });
}

void choose_tls(Options& options, const Settings& settings, const std::filesystem::path& workspace) {
  if (settings.contains("sslmode")) options["sslmode"] = setting(settings, "sslmode");
  for (const char* key : {"sslrootcert", "sslcert", "sslkey"}) {
    if (settings.contains(key)) options[key] = setting(settings, key);
    if (options.contains(key) && options[key] != "system") options[key] = workspace / options[key];
  }
  const bool may_be_plain = stays_on_this_machine(options) && !options.contains("sslrootcert");
  options.try_emplace("sslmode", may_be_plain ? "prefer" : "verify-full");
  if (options["sslmode"] == "verify-full") options.try_emplace("sslrootcert", "system");
}

std::string server_of(const Options& options) {
  const auto ports = split(options.at("port"), ',');
  std::vector<std::string> servers;
  for (const std::string& given : split(options.at("host"), ',')) {
    const std::string& digits = ports[std::min(servers.size(), ports.size() - 1)];
    const auto port = parse_number<std::uint16_t>(digits.empty() ? kDefaultPort : digits);
    if (!port || given.empty() || given.contains('@')) refuse("has no valid host and port");
    const std::string host = is_socket_folder(given) ? given : to_lower(given);
    servers.push_back(formatted("{}:{}", host == "127.0.0.1" || host == "::1" ? "localhost" : host, *port));
  }
  std::ranges::sort(servers);
  return join(servers, ",");
}

std::string connection_string(const Options& options) {
  std::string text;
  for (const auto& [key, value] : options) {
    text += formatted("{}='{}' ", key, join(split(join(split(value, '\\'), "\\\\"), '\''), "\\'"));
  }
  return text;
}

}  // namespace

Address read_address(const Settings& settings, const std::filesystem::path& workspace) {
  Options options = parse(std::string(trim(setting(settings, "url"))));
  options.insert(kDefaults.begin(), kDefaults.end());
  options["client_encoding"] = "UTF8";
  // A standby that lags would seem to have lost rows.
  if (options["host"].contains(',')) options.try_emplace("target_session_attrs", "primary");
  choose_tls(options, settings, workspace);

  const int timeout = parse_number<int>(options["connect_timeout"]).value_or(0);
  if (timeout <= 0) refuse("has no valid `connect_timeout`", "give it 1 or more seconds");
  return {.connection_string = connection_string(options),
          .server = server_of(options),
          .database = options["dbname"],
          .schema = setting(settings, "schema"),
          .connect_timeout = std::chrono::seconds(timeout)};
}

}  // namespace millrace::postgres
