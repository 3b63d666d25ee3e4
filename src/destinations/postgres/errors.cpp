#include "destinations/postgres/errors.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"
#include "destinations/postgres/names.h"

namespace millrace::postgres {
namespace {

constexpr std::size_t kLongestMessage = 600;
constexpr std::size_t kStateSize = 5;

struct Rule {
  std::string_view state;  // A SQLSTATE or its class. Empty for libpq's own failures.
  std::string_view words;  // That the message holds.
  ErrorKind kind;
  std::string_view fix;  // {0} is the role, {1} the database and {2} the schema.
};

constexpr auto kOutageFix = "check that the server is up and can be reached, then sync again; what was fetched is kept";

// The first that applies counts. A server may speak another language, so each state ends with a rule without words.
constexpr auto kRules = std::to_array<Rule>({
    {"", "no password supplied", ErrorKind::auth, "put the password in `url`"},
    {"", "does not support SSL", ErrorKind::definition,
     "turn TLS on at the server; or, on a network that you trust, set `sslmode: disable`"},
    {"", "does not match host name", ErrorKind::definition,
     "put a name from the server's certificate in `url`, or set `sslmode: verify-ca` and `sslrootcert`"},
    {"", "certificate verify failed", ErrorKind::definition,
     "set `sslrootcert` to the certificate of the authority that signed the server's"},
    {"", "root certificate", ErrorKind::definition, "check `sslrootcert`"},
    {"", "sslmode", ErrorKind::definition, "correct `sslmode`"},
    {"", "certificate", ErrorKind::auth, "check `sslcert` and `sslkey`"},
    {"", "private key", ErrorKind::auth, "check `sslkey`; only its owner may be able to read the file"},
    {"", "", ErrorKind::transient, kOutageFix},
    {"08", "", ErrorKind::transient, kOutageFix},
    {"22P05", "", ErrorKind::definition, "use a database whose encoding is UTF8"},
    {"23", "", ErrorKind::storage, "drop or loosen that constraint, and sync again"},
    {"25006", "", ErrorKind::permission,
     "point `url` at the primary server, and check `default_transaction_read_only`"},
    {"28P01", "", ErrorKind::auth, "check the user and the password in `url`"},
    {"28", "", ErrorKind::auth,
     "check the user in `url`, `sslmode` and `sslcert`, and that the server's pg_hba.conf admits {0}"},
    {"2BP01", "", ErrorKind::conflict, "drop what depends on it, sync, and make that again"},
    {"3D000", "", ErrorKind::definition, "correct the database in `url`, or run `CREATE DATABASE {1} OWNER {0}`"},
    {"40", "", ErrorKind::conflict, "sync again; what was fetched is kept"},
    {"42501", "CONNECT", ErrorKind::permission, "run `GRANT CONNECT ON DATABASE {1} TO {0}`"},
    {"42501", "for database", ErrorKind::permission,
     "run `CREATE SCHEMA {2} AUTHORIZATION {0}`, or `GRANT CREATE ON DATABASE {1} TO {0}`"},
    {"42501", "for schema", ErrorKind::permission, "run `GRANT USAGE, CREATE ON SCHEMA {2} TO {0}`"},
    {"42501", "must be owner", ErrorKind::permission,
     "give it back with `ALTER ... OWNER TO {0}`, or run `GRANT <its owner> TO {0}`"},
    {"42501", "row-level security", ErrorKind::permission,
     "run `ALTER TABLE ... NO FORCE ROW LEVEL SECURITY`, or `ALTER ROLE {0} BYPASSRLS`"},
    {"42501", "", ErrorKind::permission,
     "run `GRANT ALL ON ALL TABLES IN SCHEMA {2} TO {0}`, and if need be `GRANT USAGE, CREATE ON SCHEMA {2} TO {0}`"},
    {"53100", "", ErrorKind::storage, "free some disk space on the server, and sync again; what was fetched is kept"},
    {"53300", "", ErrorKind::transient, "close other connections, or raise `max_connections` or the role's limit"},
    {"53", "", ErrorKind::transient, "give the server more resources, and sync again; what was fetched is kept"},
    {"54000", "row is too big", ErrorKind::definition, "split the fields over several tables"},
    {"54011", "", ErrorKind::definition, "split the fields over several tables; columns that were dropped count too"},
    {"55P03", "", ErrorKind::conflict,
     "end the transaction that holds the table (see `pg_stat_activity`), and sync again"},
    {"57014", "", ErrorKind::transient,
     "if it timed out, run `ALTER ROLE {0} SET statement_timeout = 0`; then try again"},
    {"57", "", ErrorKind::transient, kOutageFix},
});

std::string first_line(std::string_view text) {
  return std::string(trim(text.substr(0, text.find('\n'))));
}

}  // namespace

Failure connection_failure(const std::string& report) {
  // The server's part reads "FATAL:  28P01: password authentication failed". The last attempt says the most.
  for (auto mark = report.rfind(":  "); mark != std::string::npos && mark > 0; mark = report.rfind(":  ", mark - 1)) {
    const std::string_view rest = std::string_view(report).substr(mark + 3);
    if (rest.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") != kStateSize || rest[kStateSize] != ':')
      continue;
    const auto detail = rest.find("DETAIL:");
    return {
        .state = std::string(rest.substr(0, kStateSize)),
        .message = first_line(rest.substr(kStateSize + 1)) +
                   (detail == std::string_view::npos ? "" : formatted(" ({})", first_line(rest.substr(detail + 7))))};
  }
  const auto reason = report.rfind(" failed: ");
  return {.message = first_line(reason == std::string::npos ? report : report.substr(reason + 9))};
}

Error translate(const Failure& failure, const Address& address, const std::string& role) {
  const std::string cause =
      formatted("PostgreSQL at {}: {}", address.server, excerpt(failure.message, kLongestMessage));
  const auto* rule = std::ranges::find_if(kRules, [&](const Rule& each) {
    return each.state.empty() == failure.state.empty() && failure.state.starts_with(each.state) &&
           failure.message.contains(each.words);
  });
  if (rule == kRules.end()) return {ErrorKind::storage, cause, excerpt(failure.hint, kLongestMessage)};
  const std::array names{identifier(role), identifier(address.database), identifier(address.schema)};
  return {rule->kind, cause, formatted_with(rule->fix, std::make_format_args(names[0], names[1], names[2]))};
}

}  // namespace millrace::postgres
