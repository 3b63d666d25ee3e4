#include "sources/kit/catalogue_data.h"

#include <algorithm>

namespace millrace::kit {
namespace {

Preset read_preset(Json entry) {
  Preset preset{.name = entry["name"].text(),
                .description = entry["description"].text(),
                .table = {.report = entry["report"].text(),
                          .dimensions = entry["dimensions"].texts(),
                          .metrics = entry["metrics"].texts()},
                .in_default_group = entry["default"].is_true()};
  const bool dated = std::ranges::contains(preset.table.dimensions, kDateField);
  preset.table.aggregation = keyword_or(entry["aggregation"], dated ? Aggregation::daily : Aggregation::total);
  if (entry["mode"]) preset.mode = keyword_or(entry["mode"], Mode::incremental);
  return preset;
}

}  // namespace

Field read_field(Json entry, FieldRole role, const std::string& report) {
  return {.id = entry["id"].text(),
          .type = keyword_or(entry["type"], FieldType::string),
          .role = role,
          .description = entry["description"].text(),
          .reports = {report},
          .summable = entry["summable"].is_true(),
          .identifier = entry["identifier"].is_true(),
          .expiring = entry["expiring"].is_true()};
}

std::vector<Preset> read_presets(std::string_view text) {
  JsonParser parser;
  std::vector<Preset> presets;
  for (const Json entry : parser.parse(text).items()) presets.push_back(read_preset(entry));
  return presets;
}

}  // namespace millrace::kit
