#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sandbox/meta/graph/params.h"
#include "sandbox/meta/insights/tally.h"
#include "sandbox/meta/world/ad_account.h"

namespace millrace::sandbox::meta {

Names breakdown_names();
bool is_hourly(std::string_view breakdown);
bool is_asset(std::string_view breakdown);

// Throws Refusal unless Meta serves these together.
void check_combination(const Names& breakdowns, const Names& action_breakdowns);

// Deals an ad's day out to the rows of a breakdown, so that the rows add up to it exactly.
class Segments {
 public:
  Segments(const Names& breakdowns, const AdAccount& account);

  // One, if there are no breakdowns.
  [[nodiscard]] std::size_t size() const { return labels_.size(); }
  // The segment's members of a row, each after a comma: ,"age":"25-34"
  [[nodiscard]] const std::string& label(std::size_t segment) const { return labels_.at(segment); }

  // `country` is empty unless the figures were written for one. `tallies` has an entry per segment.
  void deal(Counts counts, std::string_view country, Dice dice, std::span<Tally> tallies) const;

 private:
  // The finest cut of the audience. `age` and `age,gender` are sums of the same slices, so they agree.
  struct Slice {
    std::size_t segment = 0;
    std::int64_t cumulative_weight = 0;
  };

  [[nodiscard]] Counts up_to(const Counts& counts, std::int64_t weight, std::int64_t luck) const;

  std::vector<std::string> labels_;
  std::vector<Slice> slices_;
  std::int64_t money_step_;
  bool by_country_;
  bool hides_conversions_;
};

}  // namespace millrace::sandbox::meta
