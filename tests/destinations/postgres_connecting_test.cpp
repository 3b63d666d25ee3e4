#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "destinations/postgres/postgres_destination.h"
#include "postgres_fixture.h"

namespace millrace::testing {
namespace {

std::string location(const std::string& url, const std::string& schema = "public") {
  return postgres::destination_type("/").locate({{"url", {url}}, {"schema", {schema}}});
}

std::string connection_string(const std::string& url, Settings settings = {}) {
  settings["url"] = {url};
  return postgres::read_address(settings, "/workspace").connection_string;
}

TEST(PostgresAddress, IsEqualForEqualDatabasesAndHoldsNoPassword) {
  for (const char* url :
       {"postgresql://ann:s3cret@DB.example/shop", " postgres://bob@db.example:5432/shop?sslmode=require\n",
        "host=db.example dbname=shop password=s3cret"}) {
    EXPECT_EQ(location(url), "postgres:public:db.example:5432/shop");
  }
  EXPECT_EQ(location("postgres://[::1]/shop"), location("postgres://localhost/shop"));
  EXPECT_EQ(location("postgres://b:1,a:2/shop"), location("postgres://a:2,b:1/shop"));
  const std::set distinct{location("postgres://a/shop"), location("postgres://a:1/shop"), location("postgres://b/shop"),
                          location("postgres://a/Shop"), location("postgres://a/shop", "other")};
  EXPECT_EQ(distinct.size(), 5U);
}

TEST(PostgresAddress, AMistakeIsRefusedWithoutRepeatingAnyOfThePassword) {
  for (const char* url :
       {"postgres://u:s3@cret@db/shop", "postgres://u:s3/cret@db/shop", "postgres://u:33/cret@db/shop",
        "postgres://u:s3%cret@db/shop", "postgres://u:s3@a?cret@db/shop", "postgres://u:s3cret/shop",
        "jdbc:postgresql://u:s3cret@db/shop", "password=s3 cret host=db", "postgres://u:s3cret@db",
        "postgres://u:s3cret@/shop", "postgres://u:s3cret@db/shop?service=x", "postgres", "s3cret"}) {
    EXPECT_THAT(failure_of([&] { location(url); }), AllOf(is_failure("definition", "`url`"), Not(HasSubstr("cret"))))
        << url;
  }
  EXPECT_THAT(connection_string("postgres://u:a%40'%5C@db/shop"), HasSubstr(R"(password='a@\'\\')"));
}

TEST(PostgresAddress, AnyOtherMachineGetsVerifiedTlsUnlessTheUserSaysOtherwise) {
  for (const char* url :
       {"postgres://db.example/x", "postgres://127.0.0.1.example/x", "postgres://localhost,db.example/x",
        "postgres://localhost/x?hostaddr=192.0.2.1", "postgres://localhost/x?host=db.example"}) {
    EXPECT_THAT(connection_string(url), HasSubstr("sslmode='verify-full' sslrootcert='system'")) << url;
  }
  for (const char* url : {"postgres://localhost/x", "postgres://[::1]/x", "postgres:///x?host=/run/postgresql"}) {
    EXPECT_THAT(connection_string(url), HasSubstr("sslmode='prefer'")) << url;
  }
  EXPECT_THAT(connection_string("postgres://db.example/x?sslmode=require"), HasSubstr("sslmode='require'"));
  EXPECT_THAT(connection_string("postgres://db.example/x", {{"sslmode", {"disable"}}}), HasSubstr("sslmode='disable'"));
  EXPECT_THAT(connection_string("postgres://localhost/x", {{"sslrootcert", {"ca.pem"}}}),
              HasSubstr("sslmode='verify-full' sslrootcert='/workspace/ca.pem'"));
}

TEST(PostgresAddress, AServerThatNeverAnswersIsGivenUpOn) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(listener, 2), 0);
  getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size);
  const auto silent = postgres::read_address(
      {{"url", {formatted("postgres://u:p@127.0.0.1:{}/x?connect_timeout=1", ntohs(address.sin_port))}}}, {});

  std::stop_source stop;
  const auto connect = [&] { const postgres::Session session(silent, stop.get_token()); };
  EXPECT_THAT(failure_of(connect), is_failure("transient", "no answer within 1s"));
  stop.request_stop();
  EXPECT_THAT(failure_of(connect), is_failure("cancelled", ""));
  close(listener);
}

class PostgresLogin : public Postgres {
 protected:
  std::string trying(const Settings& changes = {}) {
    std::string failure = failure_of([&] { pg.make_destination(changes)->test({}); });
    EXPECT_THAT(failure, Not(HasSubstr(pg.server.password())));
    return failure;
  }

  // `server` is for localhost, `client` for the role, and `stranger` has signed neither.
  void turn_tls_on() {
    std::string script = "cd " + pg.server.folder.path().string();
    for (const auto& [name, more] : {std::pair{"ca", "/CN=ca"},
                                     {"stranger", "/CN=stranger"},
                                     {"server", "/CN=localhost -CA ca.crt -CAkey ca.key"},
                                     {"client", "/CN=loader -CA ca.crt -CAkey ca.key"}}) {
      script += formatted(
          " && openssl req -x509 -newkey ec -pkeyopt group:P-256 -nodes -keyout {0}.key -out {0}.crt -subj {1} 2>>log",
          name, more);
    }
    ASSERT_EQ(std::system(script.c_str()), 0);
    pg.server.folder.write(
        "data/postgresql.auto.conf",
        "ssl=on\nssl_cert_file='../server.crt'\nssl_key_file='../server.key'\nssl_ca_file='../ca.crt'\n");
    restart();
  }

  void restart() {
    pg.server.crash();
    pg.server.start();
  }

  [[nodiscard]] std::string file(const std::string& name) const { return pg.server.folder.path() / name; }
};

TEST_F(PostgresLogin, EachRefusalHasItsKindAndFix) {
  const std::string place = formatted("@127.0.0.1:{}/warehouse", pg.server.port());
  EXPECT_THAT(trying({{"url", {"postgres://loader:wr0ng" + place}}}),
              AllOf(is_failure("auth", "password authentication failed"), Not(HasSubstr("wr0ng"))));
  EXPECT_THAT(trying({{"url", {"postgres://loader" + place + "?passfile=" + file("none")}}}),
              is_failure("auth", "put the password in `url`"));
  EXPECT_THAT(trying({{"url", {pg.server.url("loader", "shop")}}}),
              is_failure("definition", R"(CREATE DATABASE "shop" OWNER "loader")"));
  EXPECT_THAT(trying({{"sslmode", {"verify-full"}}}), is_failure("definition", "`sslmode: disable`"));

  pg.administer("ALTER ROLE loader CONNECTION LIMIT 0");
  EXPECT_THAT(trying(), is_failure("transient", "max_connections"));
  pg.administer("ALTER ROLE loader CONNECTION LIMIT -1; REVOKE CONNECT ON DATABASE warehouse FROM PUBLIC");
  EXPECT_THAT(trying(), is_failure("permission", R"(GRANT CONNECT ON DATABASE "warehouse" TO "loader")"));
  pg.server.crash();
  EXPECT_THAT(trying(), is_failure("transient", "check that the server is up"));
}

TEST_F(PostgresLogin, ItsTestNamesTheMissingGrantAndLeavesNothing) {
  const std::string everything = "SELECT count(*) FROM pg_class UNION ALL SELECT count(*) FROM pg_namespace";
  const Rows before = pg.administer(everything);
  EXPECT_EQ(trying(), "no failure");
  EXPECT_EQ(pg.administer(everything), before);

  pg.administer("REVOKE CREATE ON DATABASE warehouse FROM loader");
  EXPECT_THAT(trying(), is_failure("permission", R"(GRANT CREATE ON DATABASE "warehouse" TO "loader")"));
  pg.administer("CREATE SCHEMA marketing");
  EXPECT_THAT(trying(), is_failure("permission", R"(GRANT USAGE, CREATE ON SCHEMA "marketing" TO "loader")"));
  pg.administer("GRANT USAGE, CREATE ON SCHEMA marketing TO loader");
  ads.seed();
  EXPECT_EQ(trying(), "no failure");
  pg.administer("REVOKE DELETE ON ads FROM loader");
  EXPECT_THAT(trying(), is_failure("permission", "for table ads (run `GRANT ALL ON ALL TABLES"));
  pg.administer("GRANT DELETE ON ads TO loader; ALTER ROLE loader SET default_transaction_read_only = on");
  EXPECT_THAT(trying(), is_failure("permission", "primary server"));
  EXPECT_EQ(ads.rows(), kSeeded);
}

TEST_F(PostgresLogin, TlsIsVerifiedAndAClientCertificateCanLogIn) {
  turn_tls_on();
  const std::string by_name = pg.server.url() + "?host=localhost&hostaddr=127.0.0.1";
  Settings settings{{"url", {by_name}}, {"sslrootcert", {file("ca.crt")}}};
  EXPECT_EQ(Ads{*pg.make_destination(settings)}.seed().rows("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"),
            Rows{"true"});
  EXPECT_THAT(trying({{"sslrootcert", {file("ca.crt")}}}),
              is_failure("definition", "a name from the server's certificate"));
  EXPECT_THAT(trying({{"url", {by_name}}, {"sslrootcert", {file("stranger.crt")}}}),
              is_failure("definition", "set `sslrootcert`"));
  EXPECT_THAT(trying({{"url", {by_name}}, {"sslmode", {"verify-full"}}}),
              is_failure("definition", "set `sslrootcert`"));
  EXPECT_THAT(trying({{"url", {by_name}}, {"sslrootcert", {file("none.crt")}}}), is_failure("definition", "none.crt"));
  EXPECT_EQ(trying({{"sslmode", {"require"}}}), "no failure");

  pg.server.folder.write("data/pg_hba.conf", "hostssl all all 127.0.0.1/32 cert\n");
  restart();
  EXPECT_THAT(trying(settings), is_failure("auth", "`sslcert`"));
  settings.insert({{"sslcert", {file("client.crt")}}, {"sslkey", {file("client.key")}}});
  EXPECT_EQ(trying(settings), "no failure");
}

}  // namespace
}  // namespace millrace::testing
