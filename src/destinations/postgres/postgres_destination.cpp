#include "destinations/postgres/postgres_destination.h"

#include "base/format.h"
#include "destinations/postgres/postgres_connection.h"
#include "destinations/sql/sql_warehouse.h"

namespace millrace::postgres {
namespace {

// A load outwaits a restart. Somebody may be waiting for a read.
constexpr auto kWritePatience = std::chrono::seconds(30);
constexpr auto kReadPatience = std::chrono::seconds(3);
constexpr auto kFirstPause = std::chrono::seconds(1);

class PostgresDestination final : public Destination {
 public:
  PostgresDestination(Address address, const DestinationContext& context)
      : address_(std::move(address)), clock_(context.clock), announce_(context.announce) {}

  std::unique_ptr<Warehouse> open(Access access, const std::stop_token& stop) override {
    const auto patience = access == Access::write ? kWritePatience : kReadPatience;
    const Instant deadline = clock_.now() + patience;
    for (Duration pause = kFirstPause;; pause *= 2) {
      try {
        return std::make_unique<sql::SqlWarehouse>(
            std::make_unique<PostgresConnection>(address_, access, clock_, stop));
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::transient || clock_.now() >= deadline) throw;
        if (pause == kFirstPause) announce_(formatted("{}; trying for up to {}", error.what(), patience));
      }
      clock_.sleep_until(std::min(clock_.now() + pause, deadline), stop);
    }
  }

  void test(const std::stop_token& stop) override {
    PostgresConnection(address_, Access::write, clock_, stop).try_out();
  }

 private:
  Address address_;
  Clock& clock_;
  std::function<void(const std::string&)> announce_;
};

}  // namespace

DestinationType destination_type(const std::filesystem::path& workspace) {
  return {
      .id = "postgres",
      .settings = {{.name = "url",
                    .description = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE",
                    .required = true,
                    .secret = true,
                    .names_host = true},
                   {.name = "schema",
                    .description = "The schema that holds the tables, in lower case.",
                    .defaults = {"public"},
                    .pattern = "[a-z_][a-z0-9_]{0,62}"},
                   {.name = "sslmode",
                    .description = "As in libpq. By default `verify-full`, or `prefer` for a server on this machine.",
                    .choices = {"disable", "allow", "prefer", "require", "verify-ca", "verify-full"}},
                   {.name = "sslrootcert",
                    .description = "The file of the authority that signed the server's certificate."},
                   {.name = "sslcert", .description = "The file of the client's certificate."},
                   {.name = "sslkey", .description = "The file of that certificate's private key."}},
      .locate =
          [workspace](const Settings& settings) {
            const Address address = read_address(settings, workspace);
            return formatted("postgres:{}:{}/{}", address.schema, address.server, address.database);
          },
  };
}

std::unique_ptr<Destination> make_destination(const Settings& settings, const DestinationContext& context) {
  return std::make_unique<PostgresDestination>(read_address(settings, context.workspace), context);
}

}  // namespace millrace::postgres
