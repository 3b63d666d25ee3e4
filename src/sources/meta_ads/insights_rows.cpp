#include "sources/meta_ads/insights_rows.h"

#include <algorithm>

#include "base/format.h"

namespace millrace::meta_ads {
namespace {

// A row's key follows the table's own cells, whether it has them or not: its breakdowns, its day and its object's id.
std::size_t key_size(const Grain& grain) {
  return grain.breakdowns().size() + 2;
}

// Two regions may share a name, so there a row is told from the others by its figures too.
bool has_distinct_keys(const Grain& grain) {
  return !std::ranges::contains(grain.breakdowns(), "region");
}

kit::Column column_of(const FieldSpec& spec, const Grain& grain) {
  kit::Column column{.name = spec.field.id, .path = spec.path};
  // Meta leaves out what is zero.
  if (spec.field.summable && grain.withholder_of(spec).empty()) column.absent = "0";
  if (spec.origin == Origin::list) {
    column.pick = {.tag_key = "action_type",
                   .tag = spec.action_type,
                   .member = spec.window.empty() ? "value" : spec.window,
                   .adds_up = spec.field.summable};
  }
  return column;
}

std::vector<kit::Column> columns_of(const std::vector<FieldSpec>& specs, const Grain& grain) {
  std::vector<kit::Column> columns;
  columns.reserve(specs.size() + key_size(grain));
  for (const FieldSpec& spec : specs) columns.push_back(column_of(spec, grain));
  for (const auto& breakdown : grain.breakdowns()) columns.push_back({.name = breakdown, .path = {breakdown}});
  columns.push_back({.name = "date_start", .path = {"date_start"}});
  columns.push_back({.name = id_field(grain.level()), .path = {id_field(grain.level())}});
  return columns;
}

}  // namespace

InsightsRows::InsightsRows(const std::vector<FieldSpec>& specs, RowSink& sink)
    : grain_(specs), sink_(sink), decoder_(columns_of(specs, grain_)) {}

void InsightsRows::start() {
  mark_ = sink_.mark();
  overlap_ = {};
}

void InsightsRows::take(std::span<const kit::Json> rows) {
  overlap_.start_page();
  any_rows_ = any_rows_ || !rows.empty();
  const bool distinct_keys = has_distinct_keys(grain_);
  for (const kit::Json row : rows) {
    const auto cells = decoder_.decode(row);
    const auto identity = distinct_keys ? cells.last(key_size(grain_)) : cells;
    if (cells.back() && overlap_.is_repeat(identity)) continue;
    sink_.add_row(cells.first(cells.size() - key_size(grain_)));
  }
}

void InsightsRows::discard() {
  sink_.rewind(mark_);
}

void InsightsRows::report_gaps(const Account& account) const {
  if (const auto breakdown = grain_.opt_in_breakdown(); !any_rows_ && !breakdown.empty()) {
    sink_.report({.severity = Severity::warning,
                  .message = formatted("Meta gave no rows by `{}` for account {}, as it does where an account has "
                                       "not opted in to that breakdown",
                                       breakdown, account.id),
                  .fix = "if the account had delivery, turn the breakdown on in Ads Manager and resync"});
  }
  for (const auto& column : decoder_.ambiguous_columns()) {
    sink_.report({.severity = Severity::warning,
                  .message = formatted("`{}` is NULL where Meta gave several values, which cannot be added up", column),
                  .fix = "compute it from the metrics that it is made of"});
  }
}

}  // namespace millrace::meta_ads
