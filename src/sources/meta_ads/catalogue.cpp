#include "sources/meta_ads/catalogue.h"

#include <algorithm>
#include <ranges>

#include "base/format.h"
#include "sources/kit/catalogue_data.h"

namespace millrace::embedded {
extern const std::string_view meta_ads_catalogue;
}

namespace millrace::meta_ads {
namespace {

using kit::Json;

constexpr std::size_t kLongestActionType = 200;

FieldSpec read_spec(Json entry, FieldRole role, const std::string& report) {
  return {.field = kit::read_field(entry, role, report),
          .origin = kit::keyword_or(entry["origin"], Origin::field),
          .path = split(entry[entry["path"] ? "path" : "id"].text(), '.'),
          .level = kit::keyword_or(entry["level"], Level::account),
          .attributed = entry["attributed"].is_true(),
          .unique = entry["unique"].is_true(),
          .minor_units = entry["minor_units"].is_true()};
}

FieldSpec member_of(FieldSpec family, std::string_view action_type, std::string_view noun) {
  family.field.id.append(".").append(action_type);
  family.field.description.append(" ").append(noun);
  family.origin = Origin::list;
  family.action_type = action_type;
  family.attributed = true;
  return family;
}

// A count of days, "d_" and a word: "7d_click".
bool looks_like_window(std::string_view text) {
  const auto digits = text.find_first_not_of("0123456789");
  return digits != 0 && digits != std::string_view::npos && text.substr(digits).starts_with("d_");
}

}  // namespace

const Catalogue& Catalogue::get() {
  static const Catalogue kCatalogue;
  return kCatalogue;
}

Catalogue::Catalogue() {
  kit::JsonParser parser;
  const Json data = parser.parse(embedded::meta_ads_catalogue);
  for (const Json report : data["reports"].items()) {
    const std::string id = reports_.emplace_back(report["id"].text(), report["description"].text()).id;
    for (const Json entry : report["dimensions"].items()) specs_.push_back(read_spec(entry, FieldRole::dimension, id));
    for (const Json entry : report["metrics"].items()) specs_.push_back(read_spec(entry, FieldRole::metric, id));
  }
  const auto types = data["action_types"].items();
  for (const Json type : types) {
    action_types_.push_back(type["id"].text());
    if (type["on_meta"].is_true()) on_meta_types_.push_back(action_types_.back());
  }
  // A family lists the types of one set; it accepts any other too.
  for (const Json entry : data["families"].items()) {
    const FieldSpec& family = families_.emplace_back(read_spec(entry, FieldRole::metric, std::string(kInsights)));
    for (const Json type : types) {
      if (!std::ranges::contains(type["sets"].texts(), entry["set"].text())) continue;
      specs_.push_back(member_of(family, type["id"].text(), type["noun"].text()));
    }
  }
}

std::vector<Field> Catalogue::fields() const {
  return specs_ | std::views::transform(&FieldSpec::field) | std::ranges::to<std::vector>();
}

std::optional<FieldSpec> Catalogue::find(std::string_view report, std::string_view id) const {
  const auto dot = id.rfind('.');
  if (dot == std::string_view::npos || !looks_like_window(id.substr(dot + 1))) return find_without_window(report, id);
  auto spec = find_without_window(report, id.substr(0, dot));
  if (!spec || !spec->attributed) return std::nullopt;
  spec->window = id.substr(dot + 1);
  spec->field.id = id;
  spec->field.description += formatted(", in the {} attribution window", spec->window);
  spec->attributed = false;
  return spec;
}

std::optional<FieldSpec> Catalogue::find_without_window(std::string_view report, std::string_view id) const {
  const auto listed = std::ranges::find_if(
      specs_, [&](const FieldSpec& spec) { return spec.field.id == id && spec.field.reports.front() == report; });
  if (listed != specs_.end()) return *listed;

  const auto dot = id.find('.');
  if (report != kInsights || dot == std::string_view::npos) return std::nullopt;
  const auto family = std::ranges::find(families_, id.substr(0, dot), &FieldSpec::api_name);
  const auto type = id.substr(dot + 1);
  const bool can_be_type = !type.empty() && !type.ends_with('.') && excerpt(trim(type), kLongestActionType) == type;
  if (family == families_.end() || !can_be_type) return std::nullopt;
  return member_of(*family, type, formatted("actions of type {}", type));
}

FieldSpec Catalogue::at(std::string_view report, std::string_view id) const {
  if (auto spec = find(report, id)) return *std::move(spec);
  throw Error(ErrorKind::definition, formatted("`{}` has no field `{}`", excerpt(report), excerpt(id)),
              "see `millrace fields meta_ads`");
}

std::vector<FieldSpec> Catalogue::specs_of(const Query& query) const {
  std::vector<FieldSpec> specs;
  for (const Field& field : query.fields) specs.push_back(at(query.report, field.id));
  for (const Field& field : query.filter_fields) specs.push_back(at(query.report, field.id));
  return specs;
}

bool Catalogue::is_on_meta(std::string_view action_type) const {
  return action_type.starts_with("onsite_conversion.") || std::ranges::contains(on_meta_types_, action_type);
}

std::string Catalogue::near_miss(std::string_view action_type) const {
  // What follows "custom." is the advertiser's own id or name.
  if (action_type.contains("custom.") || std::ranges::contains(action_types_, action_type)) return {};
  return suggest(action_type, action_types_);
}

}  // namespace millrace::meta_ads
