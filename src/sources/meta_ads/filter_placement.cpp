#include "sources/meta_ads/filter_placement.h"

#include <algorithm>

#include "base/format.h"
#include "sources/kit/problems.h"
#include "sources/meta_ads/accounts.h"
#include "sources/meta_ads/filtering.h"

namespace millrace::meta_ads {
namespace {

using kit::mistake;

// A longer list would make too long an address, so it is left to the local filter where there is one.
constexpr std::size_t kMostIdsPushed = 100;

bool is_membership(FilterOp op) {
  return op == FilterOp::equals || op == FilterOp::not_equals || op == FilterOp::in || op == FilterOp::not_in;
}

class FilterPlacer {
 public:
  FilterPlacer(const Grain& grain, Query& query, std::vector<TableProblem>& problems)
      : grain_(grain), query_(query), problems_(problems) {}

  void place(Filter filter) {
    for (Condition& condition : filter.any) {
      canonicalise_accounts(condition);
      note_if_current_status(condition);
    }
    const auto remote = std::ranges::find_if_not(filter.any, [&](const Condition& it) { return is_local(it); });
    if (remote == filter.any.end()) {
      keep_local(filter);
    } else if (const FieldSpec spec = spec_of(*remote); spec.origin == Origin::status) {
      push_status(filter, spec);
    } else {
      push_finer(filter, spec);
    }
  }

 private:
  [[nodiscard]] FieldSpec spec_of(const Condition& condition) const {
    return Catalogue::get().at(query_.report, condition.field);
  }

  [[nodiscard]] bool is_local(const Condition& condition) const {
    const FieldSpec spec = spec_of(condition);
    if (spec.field.type == FieldType::date && !query_.dated()) return is_selected(condition.field);
    return grain_.has(spec);
  }

  [[nodiscard]] bool is_selected(const std::string& id) const {
    return std::ranges::contains(query_.fields, id, &Field::id);
  }

  // Whether Meta takes this as a filter on the ids of campaigns, ad sets or ads.
  [[nodiscard]] bool lists_ids(const Condition& condition) const {
    const Level level = spec_of(condition).level;
    return level != Level::account && condition.field == id_field(level) && is_membership(condition.op) &&
           std::ranges::all_of(condition.values, is_object_id);
  }

  static void canonicalise_accounts(Condition& condition) {
    if (condition.field != "account_id" || !is_membership(condition.op)) return;
    for (auto& value : condition.values) value = canonical_account_id(value).value_or(value);
  }

  void note_if_current_status(const Condition& condition) {
    if (!query_.dated() || spec_of(condition).origin != Origin::status) return;
    problems_.push_back(kit::problem(
        Severity::note, condition.field,
        formatted("`{}` is the status now, so pausing something changes which of its recent days the table keeps",
                  condition.field),
        "load every status, and join to a table of campaigns, ad sets or ads to filter"));
  }

  void keep_local(const Filter& filter) {
    query_.local_filters.push_back(filter);
    for (const Condition& condition : filter.any) {
      if (is_selected(condition.field)) continue;
      if (std::ranges::contains(query_.filter_fields, condition.field, &Field::id)) continue;
      query_.filter_fields.push_back(spec_of(condition).field);
    }
    // Only to fetch less: an id means the same to Meta as to us, which a name's letter case may not.
    if (filter.any.size() != 1) return;
    const Condition& only = filter.any.front();
    if (lists_ids(only) && only.values.size() <= kMostIdsPushed) query_.pushed_filters.push_back(filter);
  }

  // The statuses are few, so any test of them can be turned into the list of those that pass.
  void push_status(const Filter& filter, const FieldSpec& spec) {
    const std::string& id = spec.field.id;
    const auto statuses = statuses_of(spec.level);
    std::vector<ValueTest> tests;
    for (const Condition& condition : filter.any) {
      if (condition.field != id) {
        problems_.push_back(
            mistake(id, formatted("only Meta can test `{}`, and not under one `any` with `{}`", id, condition.field),
                    "give it a filter of its own"));
        return;
      }
      if (!names_known_statuses(condition, statuses)) return;
      tests.push_back(compile_condition(condition, FieldType::string));
    }
    Condition passing{.field = id, .op = FilterOp::in};
    std::ranges::copy_if(statuses, std::back_inserter(passing.values), [&](std::string_view status) {
      return std::ranges::any_of(tests, [&](const ValueTest& test) { return test(status); });
    });
    query_.pushed_filters.push_back({.any = {passing}});
  }

  bool names_known_statuses(const Condition& condition, const std::vector<std::string>& statuses) {
    const auto unknown = std::ranges::find_if_not(
        condition.values, [&](const std::string& value) { return std::ranges::contains(statuses, value); });
    if (!is_membership(condition.op) || unknown == condition.values.end()) return true;
    problems_.push_back(mistake(condition.field,
                                formatted("`{}` is not a value of `{}`", excerpt(*unknown), condition.field),
                                suggest(*unknown, statuses)));
    return false;
  }

  void push_finer(const Filter& filter, const FieldSpec& spec) {
    const std::string& id = spec.field.id;
    const Condition& first = filter.any.front();
    const bool tests_name = id == formatted("{}_name", name_of(spec.level)) && !operator_name(first.op).empty();
    if (filter.any.size() == 1 && (tests_name || lists_ids(first))) {
      query_.pushed_filters.push_back(filter);
      return;
    }
    problems_.push_back(
        mistake(id, formatted("`{}` is finer than the table's rows, and Meta cannot apply this filter to it", id),
                formatted("add `{}` to the dimensions", id)));
  }

  const Grain& grain_;
  Query& query_;
  std::vector<TableProblem>& problems_;
};

}  // namespace

void place_filters(std::vector<Filter> filters, const Grain& grain, Query& query, std::vector<TableProblem>& problems) {
  FilterPlacer placer(grain, query, problems);
  for (Filter& filter : filters) placer.place(std::move(filter));
  if (Filtering(query.pushed_filters).keeps_nothing()) {
    problems.push_back(mistake(query.pushed_filters.back().any.front().field, "no row can pass the filters",
                               "a row must pass every filter of the list; use `in` to allow several values"));
  }
}

}  // namespace millrace::meta_ads
