#include "config/settings.h"

#include <re2/re2.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/format.h"
#include "config/base_url.h"

namespace millrace::config {
namespace {

// Reads the values of one setting. Only a wrong choice is ever quoted, and only if the file shows it openly.
class SettingReader {
 public:
  SettingReader(const SettingSpec& spec, const Variables* variables, Findings& findings)
      : spec_(spec), variables_(variables), findings_(findings) {}

  std::optional<Words> read(const Node& node) {
    const auto errors = findings_.error_count();
    const bool is_list = spec_.type == SettingType::list && node.kind != Node::Kind::nothing;
    Words values;
    bool complete = true;
    for (const Node& item : is_list ? read_items(node, findings_) : std::span(&node, 1)) {
      const auto value = read_value(item);
      complete = complete && value;
      if (value && !std::ranges::contains(values, *value)) values.push_back(*value);
    }
    if (!complete || findings_.error_count() != errors) return std::nullopt;
    if (values.empty() && spec_.required) return refuse(node, "is empty", "list at least one value");
    return values;
  }

 private:
  std::nullopt_t refuse(const Node& node, std::string_view cause, std::string fix) {
    findings_.error(node.line, formatted("`{}` {}", spec_.name, cause), std::move(fix));
    return std::nullopt;
  }

  std::optional<std::string> read_value(const Node& node) {
    auto text = read_text(node, findings_);
    if (text && variables_ != nullptr) text = expand(node, *variables_, findings_);
    if (!text) return std::nullopt;
    if (variables_ == nullptr) warn_of_variables(node, findings_);
    if (trim(*text).empty()) return refuse(node, "is empty", "write a value, or remove the key");
    if (text->contains('\0')) return refuse(node, "holds a NUL character", "remove it");
    if (!spec_.choices.empty()) return as_choice(node, *text);
    switch (spec_.type) {
      case SettingType::integer: return as_integer(node, *text);
      case SettingType::boolean: return as_boolean(node, *text);
      case SettingType::url: return as_url(node, *text);
      default: return as_text(node, *text);
    }
  }

  std::optional<std::string> as_choice(const Node& node, const std::string& text) {
    if (const auto index = find_word(trim(text), spec_.choices)) return spec_.choices[*index];
    const std::string all = "use one of: " + join(spec_.choices, ", ");
    if (spec_.secret || text != node.text) return refuse(node, "has an unknown value", all);
    return refuse(node, "cannot be " + ticked_word(text), suggest(text, spec_.choices, all));
  }

  std::optional<std::string> as_integer(const Node& node, const std::string& text) {
    const Node expanded{.kind = Node::Kind::text, .line = node.line, .key = spec_.name, .text = text};
    const int maximum = spec_.maximum == 0 ? std::numeric_limits<int>::max() : spec_.maximum;
    const auto number = read_integer(expanded, spec_.minimum, maximum, findings_);
    return number.transform([](int value) { return std::to_string(value); });
  }

  std::optional<std::string> as_boolean(const Node& node, const std::string& text) {
    if (find_word(trim(text), {"true", "yes", "on", "1"})) return "true";
    if (find_word(trim(text), {"false", "no", "off", "0"})) return "false";
    return refuse(node, "is neither true nor false", "write `true` or `false`");
  }

  std::optional<std::string> as_url(const Node& node, const std::string& text) {
    try {
      return parse_base_url(std::string(trim(text)));
    } catch (const Error& error) {
      return refuse(node, error.what(), error.fix());
    }
  }

  std::optional<std::string> as_text(const Node& node, const std::string& text) {
    if (spec_.pattern.empty() || RE2::FullMatch(text, spec_.pattern)) return text;
    return refuse(node, "does not have the right form", described(formatted("make it match `{}`", spec_.pattern)));
  }

  [[nodiscard]] std::string described(const std::string& fix) const {
    return spec_.description.empty() ? fix : formatted("{} ({})", fix, spec_.description);
  }

  const SettingSpec& spec_;
  const Variables* variables_;
  Findings& findings_;
};

}  // namespace

Settings read_settings(const Keys& keys, const std::vector<SettingSpec>& specs, Settings inherited, Findings& findings,
                       const Variables* variables) {
  Settings settings = std::move(inherited);
  for (const auto& spec : specs) {
    if (!spec.defaults.empty()) settings.try_emplace(spec.name, spec.defaults);
    const bool needed = spec.required && !settings.contains(spec.name);
    const Node* node = needed ? keys.require(spec.name, formatted("add `{}: ...`", spec.name)) : keys.find(spec.name);
    if (node == nullptr) continue;
    settings.erase(spec.name);
    if (auto values = SettingReader(spec, variables, findings).read(*node)) settings[spec.name] = std::move(*values);
  }
  return settings;
}

}  // namespace millrace::config
