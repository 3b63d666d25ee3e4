#include "engine/normaliser.h"

#include <algorithm>

#include "base/format.h"

namespace millrace::engine {
namespace {

constexpr std::string_view kBadReplyFix = "the stored rows are kept; sync again, and report this if it keeps happening";

std::vector<Field> fields_to_read(const Query& query) {
  std::vector<Field> fields = query.fields;
  fields.append_range(query.filter_fields);
  return fields;
}

// Each value is its text and a 0xFF byte, and NULL is a 0xFE byte. UTF-8 has neither, so no two rows look alike.
char* encode(char* out, const Value& value) {
  out = write_text(out, value);
  *out++ = std::holds_alternative<std::monostate>(value) ? '\xFE' : '\xFF';
  return out;
}

}  // namespace

Normaliser::Normaliser(const ReadRequest& request)
    : query_(request.query),
      account_(request.account.id),
      days_(request.days),
      fields_(fields_to_read(query_)),
      date_index_(query_.dated() ? index_of(kDateField) : fields_.size()),
      values_(fields_.size()),
      tally_{.defiant = std::vector<std::int64_t>(fields_.size())} {
  for (const Filter& filter : query_.local_filters) {
    auto& tests = filters_.emplace_back();
    for (const Condition& condition : filter.any) {
      const std::size_t index = index_of(condition.field);
      tests.push_back({index, compile_condition(condition, fields_.at(index).type)});
    }
  }
  for (std::size_t index = 0; index < query_.fields.size(); ++index) {
    if (!fields_[index].expiring) hashed_fields_.push_back(index);
  }
  std::ranges::sort(hashed_fields_, {}, [&](std::size_t index) -> std::string_view { return fields_[index].id; });
}

std::size_t Normaliser::index_of(std::string_view field_id) const {
  return static_cast<std::size_t>(std::ranges::find(fields_, field_id, &Field::id) - fields_.begin());
}

Value Normaliser::unusable(std::size_t index, const Cell& cell) {
  const Field& field = fields_[index];
  if (field.custom) {
    ++tally_.defiant[index];
    return {};
  }
  throw Error(ErrorKind::bad_data,
              cell && !cell->empty() ? formatted("the platform gave `{}` for `{}`, which is not a valid {}",
                                                 excerpt(*cell), field.id, name_of(field.type))
                                     : formatted("the platform gave a row with no `{}`", field.id),
              std::string(kBadReplyFix));
}

// A row outside the days asked for would be loaded beside, not over, the one that is stored.
void Normaliser::check_day(const Value& value) {
  const auto* day = std::get_if<Day>(&value);
  if (day != nullptr && value == checked_day_) return;
  if (day == nullptr || !days_ || !days_->contains(*day) || period_of(*day, query_.aggregation).first != *day) {
    throw Error(ErrorKind::bad_data,
                formatted("the platform gave a row {} when asked for {} rows of {}",
                          day == nullptr ? "with no date" : "dated " + to_text(*day), name_of(query_.aggregation),
                          to_text(days_.value_or(DayRange{}))),
                std::string(kBadReplyFix));
  }
  checked_day_ = value;
  tally_.answered.add(period_of(*day, query_.aggregation));
}

bool Normaliser::take(std::span<const Cell> cells) {
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const Field& field = fields_[index];
    const Cell& cell = cells[index];
    if (field.identifier && (!cell || cell->empty())) {
      values_[index] = unusable(index, cell);
    } else if (!cell) {
      values_[index].emplace<std::monostate>();
    } else if (field.type == FieldType::string) {
      values_[index].emplace<std::string_view>(*cell);
    } else {
      const auto value = parse_value(*cell, field.type);
      values_[index] = value ? *value : unusable(index, cell);
    }
  }
  if (date_index_ < values_.size()) check_day(values_[date_index_]);

  const bool kept = std::ranges::all_of(filters_, [&](const std::vector<Test>& tests) {
    return std::ranges::any_of(tests, [&](const Test& test) { return test.holds(values_[test.field]); });
  });
  ++tally_.fetched;
  tally_.kept += kept ? 1 : 0;
  return kept;
}

std::string_view Normaliser::row_id() {
  std::size_t room = account_.size() + 1;
  for (const Value& value : values_) room += max_text_size(value) + 1;
  if (encoded_.size() < room) encoded_.resize(room);
  char* end = encode(encoded_.data(), std::string_view(account_));
  for (const std::size_t index : hashed_fields_) end = encode(end, values_[index]);
  return hasher_.hex({encoded_.data(), end});
}

Diagnostics Normaliser::warnings() const {
  Diagnostics warnings;
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    if (tally_.defiant[index] == 0) continue;
    warnings.push_back(
        {Severity::warning,
         formatted("{} of `{}` could not be read as {} and became NULL", count_of(tally_.defiant[index], "value"),
                   fields_[index].id, name_of(fields_[index].type)),
         "correct them on the platform"});
  }
  return warnings;
}

}  // namespace millrace::engine
