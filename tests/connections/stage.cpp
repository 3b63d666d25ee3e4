#include "stage.h"

#include <cstring>

#include "app/pasted_text.h"
#include "app/requests.h"
#include "app/running.h"
#include "http/curl_transport.h"
#include "http/encoding.h"
#include "standard/standard_platform.h"

namespace millrace::testing {

http::Response visit(const std::string& url) {
  if (!url.starts_with("http://127.0.0.1:") && !url.starts_with("http://localhost:")) {
    throw std::logic_error("not loopback: " + url);
  }
  http::Response response;
  http::CurlTransport().send({.url = url}, response, {});
  return response;
}

std::string consent_at(const std::string& url) {
  const http::Response response = visit(url);
  EXPECT_EQ(response.status, 302) << response.body;
  return std::string(response.header("location"));
}

app::Callback answer_to(const app::Authorisation& authorisation) {
  return app::read_pasted_callback(consent_at(authorisation.url), authorisation.state);
}

Stage::Stage(const sandbox::OAuthOptions& options)
    : Scene({.shape = sandbox::MetaShape::uniform, .accounts = 2, .ads = 1, .app_secret = kAppSecret},
            "2026-03-10T06:00:00Z"),
      oauth(options, clock) {
  define();
}

void Stage::define() {
  const bool has_standard = !client_secret.empty();
  std::string yaml =
      formatted("connections:\n  meta: {{platform: meta_ads, base_url: '{}', {}}}\n", meta_url, meta_keys);
  if (has_standard) {
    yaml += formatted("  std: {{platform: standard, base_url: '{}', client_id: {}, client_secret: '{}', basic: {}}}\n",
                      oauth.url(), oauth.options().client_id, client_secret, oauth.options().basic_auth);
  }
  yaml += formatted(
      "destinations:\n  default: {{type: duckdb}}\n  other: {{type: duckdb, path: other.duckdb}}\n"
      "table_groups:\n  g: {{platform: meta_ads, tables: {{{}}}}}\n"
      "transfers:\n  t: {{connection: meta, table_group: g, destination: default, {}}}\n",
      "ads: {dimensions: [date, ad_id, ad_name], metrics: [spend], history: 10 days}", transfer_keys);
  if (has_standard)
    yaml += "  a: {connection: std, destination: default}\n  b: {connection: std, destination: other}\n";
  if (!public_url.empty()) yaml += formatted("server: {{public_url: '{}'}}\n", public_url);
  folder.write("millrace.yaml", yaml);
}

std::unique_ptr<app::Workspace> Stage::workspace() {
  app::Services services = with_standard_platform(app::real_services(folder.path(), clock, [](const std::string&) {}));
  services.environment = [given = environment](const std::string& name) {
    return given.contains(name) ? std::optional(given.at(name)) : std::nullopt;
  };
  auto opened = std::make_unique<app::Workspace>(folder.path(), std::move(services));
  if (has_errors(opened->diagnostics())) throw std::logic_error(said({.diagnostics = opened->diagnostics()}));
  return opened;
}

app::AuthorisationEnd Stage::sign_in(const std::string& connection) {
  const auto authorisation = app::begin_authorisation(*workspace(), connection, kRedirectUri);
  return app::finish_authorisation(*workspace(), answer_to(authorisation), {});
}

std::string Stage::use(const std::string& connection) {
  return failure_of([&] { workspace()->source(connection).list_accounts({}); });
}

Run Stage::run_transfer(const std::string& transfer, std::optional<Instant> slot) {
  const auto opened = workspace();
  clock.advance(std::chrono::seconds(1));
  const auto requests = app::make_requests(opened->definitions(), {transfer}, {}, {}, {});
  return app::perform_run(*opened, requests.at(0), {}, {.scheduled_for = slot}).run;
}

std::string Stage::stored_bytes() const {
  std::string bytes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
    if (entry.is_regular_file() && entry.path().filename() != "millrace.yaml") bytes += folder.read(entry.path());
  }
  return bytes;
}

std::string failure_in(const app::AuthorisationEnd& end) {
  if (!end.failure) return kWorks;
  return formatted("{}: {}; {}", name_of(end.failure->kind.value()), end.failure->message, end.failure->fix);
}

void expect_none_of(const std::vector<std::string>& secrets, const std::string& text) {
  constexpr std::size_t kPiece = 16;
  for (const std::string& secret : secrets) {
    ASSERT_GE(secret.size(), kPiece);
    for (const std::string& spelling : {secret, http::percent_encode(secret)}) {
      for (const std::size_t at : {std::size_t{0}, (spelling.size() - kPiece) / 2, spelling.size() - kPiece}) {
        ASSERT_EQ(memmem(text.data(), text.size(), &spelling[at], kPiece), nullptr)
            << secret << " is in: " << (text.size() < 4000 ? text : "the files");
      }
    }
  }
}

}  // namespace millrace::testing
