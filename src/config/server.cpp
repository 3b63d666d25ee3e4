#include "config/server.h"

#include "config/settings.h"

namespace millrace::config {
namespace {

SettingSpec positive(std::string name, int maximum) {
  return {.name = std::move(name), .type = SettingType::integer, .minimum = 1, .maximum = maximum};
}

int number_or(const Settings& settings, std::string_view name, int otherwise) {
  return parse_number<int>(setting(settings, name)).value_or(otherwise);
}

RunRetention read_retention(const Node& node, const Variables& variables, Findings& findings) {
  if (node.kind == Node::Kind::text) {
    findings.error(node.line, "`keep_runs` takes an age and a count",
                   "write `keep_runs: {days: 90, count: 500}`, or one of the two");
    return {};
  }
  const std::vector specs{positive("days", 36'500), positive("count", 1'000'000)};
  const Keys keys(node, words_of(specs, &SettingSpec::name), findings);
  const Settings settings = read_settings(keys, specs, {}, findings, &variables);
  const RunRetention defaults;
  return {.days = number_or(settings, "days", defaults.days), .count = number_or(settings, "count", defaults.count)};
}

}  // namespace

ServerDefinition read_server(const Node& section, const Context& context, Findings& findings) {
  ServerDefinition server;
  const Variables variables{context.environment, server.unusable};
  const Keys keys(section, {"public_url", "workers", "keep_runs"}, findings,
                  {{"host", "give it as `millrace serve --host`"}, {"port", "give it as `millrace serve --port`"}});
  const Settings settings = read_settings(
      keys, {{.name = "public_url", .type = SettingType::url}, positive("workers", 64)}, {}, findings, &variables);
  server.public_url = setting(settings, "public_url");
  server.workers = number_or(settings, "workers", server.workers);
  if (const Node* node = keys.find("keep_runs")) server.keep_runs = read_retention(*node, variables, findings);
  return server;
}

}  // namespace millrace::config
