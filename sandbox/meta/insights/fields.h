#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sandbox/meta/graph/params.h"
#include "sandbox/meta/insights/tally.h"
#include "sandbox/meta/world/ad_account.h"

namespace millrace::sandbox::meta {

// Text about a row's object. Rows of a level above `level` leave it out.
struct Attribute {
  std::string_view name;
  Level level = Level::account;
  std::function<std::string(const Account&, const Lineage&)> read;
};

// How a measure becomes the number that is shown.
enum class Formula : std::uint8_t {
  count,
  money,
  cost_per,
  cost_per_thousand,
  percent_of_audience,  // Of impressions, or of reach if the metric is unique.
  per_spend,
  per_person,
  per_play,
};

// An entry of an action list. Several may show one measure, as one sale shows under several types.
struct Action {
  std::string_view type;
  Measure measure{};
  std::int64_t multiple = 1;
  bool in_uniform = false;  // Uniform accounts report only a few.
};

enum class Layout : std::uint8_t { scalar, action_list, result_list };

struct Metric {
  std::string_view name;
  Formula formula = Formula::count;
  Measure measure{};            // Of a scalar.
  std::vector<Action> actions;  // Of a list. With none, there is never anything to report.
  Layout layout = Layout::scalar;

  // It counts people, not events.
  bool unique = false;

  [[nodiscard]] bool is_reach() const { return name == "reach" || name == "frequency" || name == "cpp"; }
  // In millionths. Empty if there is nothing to report.
  [[nodiscard]] std::optional<std::int64_t> ratio(std::int64_t amount, const Tally& tally) const;
  [[nodiscard]] std::int64_t counted(std::int64_t amount, const Tally& tally) const {
    return unique ? tally.people(amount) : amount;
  }
  // Of a scalar, for filters and sorting.
  [[nodiscard]] double number(const Tally& tally) const;
};

inline constexpr std::string_view kCustomConversionId = "880000000000001";

// Null if there is none of that name.
const Attribute* find_attribute(std::string_view name);
const Metric* find_metric(std::string_view name);

// Every name that `fields` accepts.
Names insights_field_names();

}  // namespace millrace::sandbox::meta
