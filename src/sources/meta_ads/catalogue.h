#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/platform.h"
#include "sources/meta_ads/level.h"

namespace millrace::meta_ads {

inline constexpr std::string_view kInsights = "insights";
inline constexpr std::string_view kWindowsOption = "attribution_windows";
inline constexpr std::array<std::string_view, 5> kWindows{"1d_click", "7d_click", "28d_click", "1d_view", "1d_ev"};

// How a field's value is got.
enum class Origin : std::uint8_t {
  field,      // Asked for under `fields`.
  list,       // The same, but it comes as a list of action entries.
  breakdown,  // Asked for under `breakdowns`.
  status,     // Insights can be filtered by it, but do not return it.
  currency,   // Known from the account.
};

constexpr auto keywords(Origin /*tag*/) {
  return std::array{"field", "list", "breakdown", "status", "currency"};
}

// A field, with what the connector needs to know of it.
struct FieldSpec {
  Field field;
  Origin origin = Origin::field;
  std::vector<std::string> path;  // Its keys in a row.
  Level level = Level::account;   // The coarsest that has it.
  std::string action_type;        // The entries to take from a list; empty for all.
  std::string window;             // Empty for an entry's `value`.
  bool attributed = false;        // Can be had per attribution window.
  bool unique = false;            // Counts people, or is made from such a count.
  bool minor_units = false;

  // What to ask Meta for.
  [[nodiscard]] const std::string& api_name() const { return path.front(); }
};

// Immutable, and read from the embedded data on first use.
class Catalogue {
 public:
  static const Catalogue& get();

  [[nodiscard]] const std::vector<Report>& reports() const { return reports_; }
  [[nodiscard]] std::vector<Field> fields() const;

  // Any action type and anything shaped like a window is found, so that validation can say what is wrong with it.
  [[nodiscard]] std::optional<FieldSpec> find(std::string_view report, std::string_view id) const;
  // Throws Error(definition) if there is no such field.
  [[nodiscard]] FieldSpec at(std::string_view report, std::string_view id) const;
  // In the order of a row's cells.
  [[nodiscard]] std::vector<FieldSpec> specs_of(const Query& query) const;

  // Whether the action happens within Meta's apps, rather than on a website or in another app.
  [[nodiscard]] bool is_on_meta(std::string_view action_type) const;
  // "did you mean `purchase`?" for an uncatalogued type that is close to a catalogued one; otherwise empty.
  [[nodiscard]] std::string near_miss(std::string_view action_type) const;

 private:
  Catalogue();

  [[nodiscard]] std::optional<FieldSpec> find_without_window(std::string_view report, std::string_view id) const;

  std::vector<Report> reports_;
  std::vector<FieldSpec> specs_;
  std::vector<FieldSpec> families_;
  std::vector<std::string> action_types_;
  std::vector<std::string> on_meta_types_;
};

}  // namespace millrace::meta_ads
