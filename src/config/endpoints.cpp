#include "config/endpoints.h"

#include "config/settings.h"

namespace millrace::config {
namespace {

constexpr auto kTimezoneKey = "timezone";

Keys keys_for(const Node& entry, const std::string& deciding_key, const std::vector<SettingSpec>& specs,
              Findings& findings) {
  Words known = words_of(specs, &SettingSpec::name);
  known.insert(known.begin(), deciding_key);
  return {entry, known, findings};
}

const std::chrono::time_zone* read_zone(const Node& node, const std::string& name, Findings& findings) {
  if (const auto* zone = find_zone(trim(name))) return zone;
  constexpr auto kFix = "use an IANA name such as `Europe/Madrid` or `America/New_York`";
  if (name != node.text) {
    findings.error(node.line, "`timezone` names an unknown time zone", kFix);
  } else {
    const Words zones = words_of(std::chrono::get_tzdb().zones, &std::chrono::time_zone::name);
    // One letter apart, offsets and abbreviations are different zones, not slips.
    findings.error(node.line, "unknown time zone " + ticked_word(name),
                   name.contains('/') ? suggest(name, zones, kFix) : kFix);
  }
  return nullptr;
}

DestinationDefinition read_typed_destination(const Node& entry, const DestinationType& type, const Context& context,
                                             Findings& findings) {
  const auto errors = findings.error_count();
  DestinationDefinition destination{.name = entry.key, .type = type.id, .timezone = find_zone("UTC")};
  auto specs = type.settings;
  specs.push_back({.name = kTimezoneKey});
  const Keys keys = keys_for(entry, "type", specs, findings);
  const Variables variables{context.environment, destination.unusable};
  destination.settings = read_settings(keys, specs, {}, findings, &variables);
  const auto zone = destination.settings.extract(kTimezoneKey);
  if (findings.error_count() == errors && destination.unusable.empty()) {
    try {
      destination.location = type.locate(destination.settings);
    } catch (const Error& error) {
      findings.error(entry.line, error.what(), error.fix());
    }
  }
  if (zone) destination.timezone = read_zone(*keys.find(kTimezoneKey), zone.mapped().front(), findings);
  return destination;
}

}  // namespace

const Platform* read_platform(const Node& entry, const Context& context, Findings& findings) {
  const Words ids = words_of(context.platforms, [](const Platform* platform) { return platform->info().id; });
  const auto index = read_deciding_key(entry, "platform", ids, findings);
  return index ? context.platforms[*index] : nullptr;
}

ConnectionDefinition read_connection(const Node& entry, const Context& context, Findings& findings) {
  ConnectionDefinition connection{.name = entry.key, .platform = read_platform(entry, context, findings)};
  if (connection.platform == nullptr) return connection;
  const auto& specs = connection.platform->info().connection_settings;
  const Variables variables{context.environment, connection.unusable};
  connection.settings = read_settings(keys_for(entry, "platform", specs, findings), specs, {}, findings, &variables);
  return connection;
}

DestinationDefinition read_destination(const Node& entry, const Context& context, Findings& findings) {
  const auto& types = context.destination_types;
  const auto index = read_deciding_key(entry, "type", words_of(types, &DestinationType::id), findings);
  return index ? read_typed_destination(entry, types[*index], context, findings)
               : DestinationDefinition{.name = entry.key};
}

DestinationDefinition implicit_destination(const Context& context, Findings& findings) {
  return read_typed_destination({.key = "default"}, context.destination_types.front(), context, findings);
}

}  // namespace millrace::config
