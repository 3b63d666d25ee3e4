#include "base/dates.h"

#include <algorithm>
#include <spanstream>

#include "base/format.h"
#include "base/text.h"

namespace millrace {

namespace chrono = std::chrono;

// By hand because it runs for every row, where chrono's stream parser would dominate a sync.
std::optional<Day> parse_day(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto year = parse_number<unsigned>(text.substr(0, 4));
  const auto month = parse_number<unsigned>(text.substr(5, 2));
  const auto day = parse_number<unsigned>(text.substr(8, 2));
  if (!year || !month || !day) return std::nullopt;
  const auto date = chrono::year(static_cast<int>(*year)) / chrono::month(*month) / chrono::day(*day);
  return date.ok() ? std::optional<Day>(date) : std::nullopt;
}

std::optional<Instant> parse_instant(std::string_view text) {
  std::string spelled(text);
  if (spelled.ends_with('Z')) spelled.replace(spelled.size() - 1, 1, "+00:00");
  for (const char* format : {"%FT%T%z", "%FT%T%Ez", "%FT%R%Ez"}) {
    std::ispanstream input(spelled);
    Instant instant;
    if (input >> chrono::parse(format, instant) && input.peek() == std::char_traits<char>::eof()) return instant;
  }
  return std::nullopt;
}

std::string to_text(Day day) {
  return formatted("{:%F}", day);
}

std::string to_text(DayRange range) {
  return range.first == range.last ? to_text(range.first) : to_text(range.first) + " to " + to_text(range.last);
}

std::string to_text(Instant instant) {
  const auto seconds = chrono::floor<chrono::seconds>(instant);
  return seconds == instant ? formatted("{:%FT%TZ}", seconds) : formatted("{:%FT%TZ}", instant);
}

Day add_months(Day day, int months) {
  const auto date = chrono::year_month_day(day) + chrono::months(months);
  return date.ok() ? Day(date) : Day(date.year() / date.month() / chrono::last);
}

const chrono::time_zone* find_zone(std::string_view name) {
  const auto& database = chrono::get_tzdb();
  const auto is_named = [&, lower = to_lower(name)](const auto& entry) {
    return entry.name().size() == name.size() && to_lower(entry.name()) == lower;
  };
  if (const auto zone = std::ranges::find_if(database.zones, is_named); zone != database.zones.end()) return &*zone;
  const auto link = std::ranges::find_if(database.links, is_named);
  return link == database.links.end() ? nullptr : database.locate_zone(link->name());
}

Day day_in(const chrono::time_zone& zone, Instant instant) {
  return Day(chrono::floor<Days>(zone.to_local(instant)).time_since_epoch());
}

}  // namespace millrace
