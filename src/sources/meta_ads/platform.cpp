#include "sources/meta_ads/platform.h"

#include "base/format.h"
#include "sources/kit/catalogue_data.h"
#include "sources/meta_ads/accounts.h"
#include "sources/meta_ads/catalogue.h"
#include "sources/meta_ads/entities.h"
#include "sources/meta_ads/insights.h"
#include "sources/meta_ads/resolve.h"
#include "sources/meta_ads/sign_in.h"

namespace millrace::embedded {
extern const std::string_view meta_ads_presets;
}

namespace millrace::meta_ads {
namespace {

constexpr int kSettlingDays = 28;  // Conversions are credited to a day for this long.

std::vector<SettingSpec> connection_settings() {
  return {
      {.name = "access_token", .description = "A user's or system user's token with ads_read", .secret = true},
      {.name = "app_id", .description = "The id of your app, for signing in with a browser", .pattern = R"(\d{1,32})"},
      {.name = "app_secret",
       .description = "The app's secret, for signing in and as proof with each call",
       .secret = true},
      {.name = "base_url", .type = SettingType::url, .description = "Where the Graph API is", .defaults = {kGraphUrl}},
      {.name = "api_version",
       .description = "The version of the Marketing API, such as v27.0",
       .defaults = {"v27.0"},
       .pattern = R"(v\d{1,3}\.\d)"},
      {.name = "max_concurrency",
       .type = SettingType::integer,
       .description = "The most requests in flight at once",
       .defaults = {"8"},
       .minimum = 1,
       .maximum = 64},
  };
}

std::vector<SettingSpec> table_options() {
  // No `choices`: `resolve` checks the values, since it can say why a withdrawn window is refused.
  return {{.name = std::string(kWindowsOption),
           .type = SettingType::list,
           .description = formatted("Adds a field per window after each action metric: {}", join(kWindows, ", "))}};
}

// So that a source can be made from credentials alone.
Settings with_defaults(Settings settings, const std::vector<SettingSpec>& specs) {
  for (const SettingSpec& spec : specs) settings.try_emplace(spec.name, spec.defaults);
  return settings;
}

class MetaSource final : public Source {
 public:
  MetaSource(const Settings& settings, SourceContext context)
      : context_(std::move(context)), api_(settings, context_) {}

  std::vector<Account> list_accounts(const std::stop_token& stop) override {
    return meta_ads::list_accounts(api_, stop);
  }

  void read(const ReadRequest& request, RowSink& sink) override {
    if (request.query.report == kInsights) {
      read_insights(api_, context_, limits_, request, sink);
    } else {
      read_entities(api_, request, sink);
    }
  }

  [[nodiscard]] int concurrency() const override { return api_.concurrency(); }
  [[nodiscard]] bool is_blocked(const std::string& account_id) const override {
    return api_.client().is_blocked(account_id);
  }

 private:
  SourceContext context_;
  GraphApi api_;
  InsightsLimits limits_;
};

class MetaPlatform final : public Platform {
 public:
  [[nodiscard]] const PlatformInfo& info() const override { return info_; }

  [[nodiscard]] std::optional<Field> find_field(std::string_view report, std::string_view id) const override {
    return Catalogue::get().find(report, id).transform([](const FieldSpec& spec) { return spec.field; });
  }

  [[nodiscard]] std::optional<std::string> canonical_account_id(std::string_view text) const override {
    return meta_ads::canonical_account_id(text);
  }

  [[nodiscard]] Query resolve(const TableDefinition& table, std::vector<TableProblem>& problems) const override {
    return resolve_table(table, problems);
  }

  [[nodiscard]] const http::SignIn* sign_in() const override { return &facebook_login(); }

  [[nodiscard]] std::unique_ptr<Source> connect(const Settings& settings, SourceContext context) const override {
    return std::make_unique<MetaSource>(with_defaults(settings, info_.connection_settings), std::move(context));
  }

 private:
  PlatformInfo info_{.id = "meta_ads",
                     .name = "Meta Ads",
                     .default_refresh_window = kSettlingDays,
                     .connection_settings = connection_settings(),
                     .table_options = table_options(),
                     .reports = Catalogue::get().reports(),
                     .fields = Catalogue::get().fields(),
                     .presets = kit::read_presets(embedded::meta_ads_presets)};
};

}  // namespace

const Platform& platform() {
  static const MetaPlatform kPlatform;
  return kPlatform;
}

}  // namespace millrace::meta_ads
