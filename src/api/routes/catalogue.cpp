#include "api/replies.h"
#include "api/routes/answers.h"
#include "app/search.h"
#include "app/views.h"

namespace millrace::api {
namespace {

Json setting_view(const SettingSpec& setting) {
  Json json = {{"name", setting.name},         {"type", setting.type},      {"description", setting.description},
               {"required", setting.required}, {"secret", setting.secret},  {"choices", setting.choices},
               {"defaults", setting.defaults}, {"pattern", setting.pattern}};
  if (setting.type == SettingType::integer) json.update({{"minimum", setting.minimum}, {"maximum", setting.maximum}});
  return json;
}

Json settings_view(const std::vector<SettingSpec>& settings) {
  Json list = Json::array();
  for (const SettingSpec& setting : settings) list.push_back(setting_view(setting));
  return list;
}

Json platform_view(const Platform* platform) {
  const PlatformInfo& info = platform->info();
  Json json = {{"id", info.id},
               {"name", info.name},
               {"default_refresh_window", info.default_refresh_window},
               {"connection_settings", settings_view(info.connection_settings)},
               {"table_options", settings_view(info.table_options)},
               {"reports", Json::array()}};
  for (const Report& report : info.reports) {
    json["reports"].push_back({{"id", report.id}, {"description", report.description}});
  }
  return json;
}

const Platform& named_platform(const Call& call) {
  return *or_not_found([&] { return &app::find_platform(call.names.front()); });
}

}  // namespace

Reply list_platforms(Call& call) {
  return paged(call.query, call.workspace.services().platforms, platform_view);
}

Reply show_platform(Call& call) {
  return json_reply(platform_view(&named_platform(call)));
}

Reply list_fields(Call& call) {
  const auto found = app::search_fields(named_platform(call), call.query.text("report"), search_words(call.query));
  return paged(call.query, found, [](const Field& field) { return app::view(field); });
}

Reply list_presets(Call& call) {
  const auto found = app::search_presets(named_platform(call), search_words(call.query));
  return paged(call.query, found, [](const Preset& preset) { return app::view(preset); });
}

Reply list_destination_types(Call& call) {
  return paged(call.query, call.workspace.services().destinations, [](const app::DestinationDriver& driver) {
    return Json{{"id", driver.type.id}, {"settings", settings_view(driver.type.settings)}};
  });
}

}  // namespace millrace::api
