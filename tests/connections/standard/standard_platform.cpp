#include "standard_platform.h"

#include "http/client.h"
#include "http/sign_in.h"

namespace millrace::testing {
namespace {

class StandardSignIn final : public http::SignIn {
 public:
  [[nodiscard]] http::OAuth oauth(const Settings& settings) const override {
    return {.authorize_url = setting(settings, "base_url") + "/authorize",
            .token_url = setting(settings, "base_url") + "/token",
            .client_id = setting(settings, "client_id"),
            .client_secret = setting(settings, "client_secret"),
            .scopes = {"read", "offline"},
            .pkce = true,
            .client_auth = setting(settings, "basic") == "true" ? http::ClientAuth::basic : http::ClientAuth::form};
  }
};

const StandardSignIn kSignIn;

class StandardSource final : public Source {
 public:
  StandardSource(const Settings& settings, const SourceContext& context)
      : root_(setting(settings, "base_url")),
        client_(context, http::credentials_for(kSignIn, settings, context), concurrency()) {}

  std::vector<Account> list_accounts(const std::stop_token& stop) override {
    return {{.id = "1", .name = get("accounts", stop)}};
  }

  void read(const ReadRequest& request, RowSink& sink) override {
    for (const std::string page : {"1", "2", "3", "4", "5"}) {
      const std::string text = get("page/" + page, request.stop);
      sink.add_row(std::array<Cell, 1>{text});
    }
  }

  [[nodiscard]] int concurrency() const override { return 8; }
  [[nodiscard]] bool is_blocked(const std::string& /*account_id*/) const override { return false; }

 private:
  std::string get(const std::string& path, const std::stop_token& stop) {
    const auto judge = [](const http::Response& reply) {
      http::Verdict verdict;
      if (reply.status != 200) verdict.refusal.emplace(http::refusal_by_status(reply.status)).said = reply.body;
      return verdict;
    };
    http::Response response;
    client_.send({.request = {.url = root_ + "/api/" + path}, .stop = stop, .judge = judge}, response);
    return response.body;
  }

  std::string root_;
  http::Client client_;
};

class StandardPlatform final : public Platform {
 public:
  [[nodiscard]] const PlatformInfo& info() const override { return info_; }
  [[nodiscard]] const http::SignIn* sign_in() const override { return &kSignIn; }

  [[nodiscard]] std::optional<Field> find_field(std::string_view /*report*/, std::string_view id) const override {
    return id == "text" ? std::optional(info_.fields.front()) : std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> canonical_account_id(std::string_view text) const override {
    return std::string(text);
  }

  [[nodiscard]] Query resolve(const TableDefinition& table, std::vector<TableProblem>& /*problems*/) const override {
    return {.report = table.report, .fields = info_.fields, .aggregation = Aggregation::total, .takes_days = false};
  }

  [[nodiscard]] std::unique_ptr<Source> connect(const Settings& settings, SourceContext context) const override {
    return std::make_unique<StandardSource>(settings, context);
  }

 private:
  PlatformInfo info_{
      .id = "standard",
      .name = "Standard",
      .default_refresh_window = 1,
      .connection_settings = {{.name = "base_url", .type = SettingType::url, .required = true},
                              {.name = "client_id"},
                              {.name = "client_secret", .secret = true},
                              {.name = "basic", .type = SettingType::boolean}},
      .reports = {{.id = "pages"}},
      .fields = {{.id = "text", .reports = {"pages"}}},
      .presets = {{.name = "pages",
                   .table = {.report = "pages", .dimensions = {"text"}, .aggregation = Aggregation::total},
                   .in_default_group = true}}};
};

}  // namespace

app::Services with_standard_platform(app::Services services) {
  static const StandardPlatform kPlatform;
  services.platforms.push_back(&kPlatform);
  return services;
}

}  // namespace millrace::testing
