#include "sandbox/meta/insights/report.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <unordered_map>

#include "base/format.h"
#include "sandbox/kit/json_text.h"
#include "sandbox/meta/insights/breakdowns.h"
#include "sandbox/meta/insights/metric_writer.h"

namespace millrace::sandbox::meta {
namespace {

// The object that rows are about, at the query's level.
struct Subject {
  std::string opening;                                // The start of its rows: a brace and the attributes.
  std::vector<std::pair<std::size_t, Delivery>> ads;  // Those that pass the filters.
};

struct Row {
  std::uint64_t position;
  const Subject& subject;
  const Tally& tally;
  const std::string& dates;
  const std::string& segment;
};

// Walks a report's rows from any position.
class Scanner {
 public:
  explicit Scanner(const Report& report)
      : report_(report),
        account_(*report.account),
        query_(report.query),
        segments_(query_.breakdowns, account_),
        tallies_(segments_.size()) {}

  // Goes on while `visit` returns true.
  void scan(std::uint64_t from, const std::function<bool(const Row&)>& visit) {
    const auto objects = account_.count(query_.level);
    if (objects == 0) return;
    auto group = from / segments_.size();
    for (auto period = group / objects; period < query_.periods.size(); ++period) {
      const auto days = query_.periods[period];
      const auto dates = formatted(R"("date_start":"{}","date_stop":"{}")", to_text(days.first), to_text(days.last));
      for (; group < (period + 1) * objects; ++group) {
        const auto& subject = subject_at(group % objects);
        sum(subject, days);
        for (std::size_t segment = 0; segment < segments_.size(); ++segment) {
          const Row row{(group * segments_.size()) + segment, subject, tallies_[segment], dates,
                        segments_.label(segment)};
          if (row.position >= from && is_shown(row.tally) && !visit(row)) return;
        }
      }
    }
  }

 private:
  static constexpr std::size_t kRememberedSubjects = 1024;

  const Subject& subject_at(std::size_t index) {
    if (const auto found = subjects_.find(index); found != subjects_.end()) return found->second;
    if (subjects_.size() == kRememberedSubjects) subjects_.clear();
    return subjects_.emplace(index, describe({.level = query_.level, .index = index})).first->second;
  }

  [[nodiscard]] Subject describe(Place place) const {
    const auto lineage = account_.lineage(place);
    if (!query_.shows_retired && lineage.is_retired(place.level)) return {};
    Subject subject{.opening = "{"};
    const auto add_if_admitted = [&](std::size_t ad, const Lineage& line) {
      const auto admits = [&](const ObjectFilter& filter) { return filter.admits(line); };
      if (std::ranges::all_of(query_.object_filters, admits)) subject.ads.emplace_back(ad, line.ad.delivery);
    };
    if (place.level == Level::ad) {
      add_if_admitted(place.index, lineage);
    } else {
      for (const auto ad : account_.ads_under(place)) {
        add_if_admitted(ad, account_.lineage({.level = Level::ad, .index = ad}));
      }
    }
    for (const auto* attribute : query_.attributes) {
      subject.opening.append(1, '"').append(attribute->name).append("\":");
      subject.opening.append(json_string(attribute->read(account_.info(), lineage))).append(1, ',');
    }
    return subject;
  }

  void sum(const Subject& subject, DayRange days) {
    std::ranges::fill(tallies_, Tally{});
    for (const auto& [ad, delivery] : subject.ads) {
      for (auto day = days.first; day <= std::min(days.last, report_.moment.today); day += Days(1)) {
        account_.visit_day(ad, delivery, day, report_.moment, [&](std::string_view country, const Figures& figures) {
          const auto dice = account_.dice(ad, day);
          segments_.deal(expand(figures, delivery.video, dice), country, dice, tallies_);
        });
      }
    }
  }

  [[nodiscard]] bool is_shown(const Tally& tally) const {
    return !tally.empty() && std::ranges::all_of(query_.metric_filters, [&](const auto& filter) {
      return number_passes(filter.metric->number(tally), filter.clause);
    });
  }

  const Report& report_;
  const AdAccount& account_;
  const InsightsQuery& query_;
  Segments segments_;
  std::vector<Tally> tallies_;
  std::unordered_map<std::size_t, Subject> subjects_;  // The same objects come round in every period.
};

std::vector<std::uint64_t> sorted_positions(Scanner& scanner, const InsightsQuery::Order& order) {
  std::vector<std::pair<double, std::uint64_t>> keyed;
  scanner.scan(0, [&](const Row& row) {
    keyed.emplace_back(order.metric->number(row.tally) * (order.descending ? -1 : 1), row.position);
    return true;
  });
  std::ranges::sort(keyed);
  return keyed | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace

bool Report::has_more_rows_than(std::int64_t rows) const {
  std::int64_t seen = 0;
  Scanner(*this).scan(0, [&](const Row&) { return ++seen <= rows; });
  return seen > rows;
}

void Report::fill(Page& page) const {
  Scanner scanner(*this);
  const MetricWriter metrics(query, account->is_uniform());
  const auto write = [&, &out = page.text()](const Row& row) {
    out += row.subject.opening;
    metrics.write(out, row.tally);
    out.append(row.dates).append(row.segment).append(1, '}');
  };
  if (!query.order) {
    scanner.scan(page.start(), [&](const Row& row) {
      const bool has_room = page.add(row.position);
      if (has_room) write(row);
      return has_room;
    });
    return;
  }
  const auto positions = sorted_positions(scanner, *query.order);
  for (auto rank = page.start(); rank < positions.size() && page.add(rank); ++rank) {
    scanner.scan(positions[rank], [&](const Row& row) {
      write(row);
      return false;
    });
  }
}

}  // namespace millrace::sandbox::meta
