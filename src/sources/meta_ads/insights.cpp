#include "sources/meta_ads/insights.h"

#include <algorithm>
#include <ranges>

#include "base/format.h"
#include "http/encoding.h"
#include "sources/meta_ads/accounts.h"
#include "sources/meta_ads/insights_job.h"
#include "sources/meta_ads/insights_rows.h"

namespace millrace::meta_ads {
namespace {

constexpr std::size_t kMostIdsPerRequest = 100;  // Keeps the address within a few kilobytes.

class IdCollector final : public PageTaker {
 public:
  explicit IdCollector(Level level) : key_(id_field(level)) {}

  void start() override {}
  void discard() override { ids_.clear(); }
  void take(std::span<const kit::Json> rows) override {
    for (const kit::Json row : rows) {
      if (is_object_id(*ids_.insert(row[key_].text()).first)) continue;
      throw Error(ErrorKind::bad_data, formatted("Meta sent a row with no usable `{}`", key_), "run again later");
    }
  }

  [[nodiscard]] std::vector<std::string> ids() const { return {ids_.begin(), ids_.end()}; }

 private:
  std::string key_;
  std::set<std::string> ids_;
};

// The objects that a request has been narrowed to. At first, the one account.
struct Objects {
  Level level = Level::account;
  std::vector<std::string> ids;
};

class Ladder {
 public:
  Ladder(GraphApi& api, const SourceContext& context, InsightsLimits& limits, Caller caller, PageTaker& rows)
      : api_(api), context_(context), limits_(limits), caller_(std::move(caller)), rows_(rows) {}

  void read(const InsightsRequest& request, const Objects& objects) {
    const auto halves = kit::halve(request.days, request.aggregation);
    // A row of a coarser level than the split would come in pieces, and reach cannot be put together again.
    const bool can_narrow = objects.ids.size() > 1 || objects.level < request.level;
    if ((halves || can_narrow) && limits_.jobs.is_too_large(shape_of(request), request.days.size())) {
      split(request, halves, objects);
      return;
    }
    const Outcome outcome = read_whole(request, rows_);
    if (outcome) return;
    // A job that hangs on one day is not hanging for its size, and every piece would cost the same long wait.
    const bool stuck = outcome.error().kind() == ErrorKind::transient && request.days.size() == 1;
    if (stuck || !(halves || can_narrow)) require(outcome);
    limits_.jobs.note_too_large(shape_of(request), request.days.size());
    split(request, halves, objects);
  }

 private:
  void split(InsightsRequest request, const std::optional<std::array<DayRange, 2>>& halves, const Objects& objects) {
    if (halves) {
      for (const DayRange half : *halves) {
        request.days = half;
        read(request, objects);
      }
      return;
    }
    const auto [level, ids] = objects.ids.size() > 1 ? objects : children_of(request, objects.level);
    const auto batch_size = std::clamp<std::size_t>((ids.size() + 1) / 2, 1, kMostIdsPerRequest);
    for (const auto batch : ids | std::views::chunk(batch_size)) {
      const Objects part{.level = level, .ids = {batch.begin(), batch.end()}};
      InsightsRequest narrowed = request;
      narrowed.filtering.keep_only(level, part.ids);
      narrowed.filtering.include_all(level);
      read(narrowed, part);
    }
  }

  Objects children_of(const InsightsRequest& request, Level parent) {
    const auto level = static_cast<Level>(std::to_underlying(parent) + 1);
    IdCollector collector(level);
    require(read_whole(request.listing_of(level), collector));
    return {.level = level, .ids = collector.ids()};
  }

  Outcome read_whole(const InsightsRequest& request, PageTaker& taker) {
    const std::string shape = shape_of(request);
    if (!limits_.direct.is_too_large(shape, request.days.size())) {
      const std::string path = formatted("act_{}/insights", caller_.account);
      if (read_pages(path, request.parameters(), LargePage::give_up, taker)) return {};
      limits_.direct.note_too_large(shape, request.days.size());
    }
    return run_job(api_, context_, caller_, request).and_then([&](const std::string& job) {
      return read_pages(job + "/insights", {}, LargePage::shrink, taker);
    });
  }

  Outcome read_pages(const std::string& path, const http::Pairs& parameters, LargePage large_page, PageTaker& taker) {
    taker.start();
    auto outcome = api_.read_list(caller_, path, parameters, large_page,
                                  [&](std::span<const kit::Json> rows) { taker.take(rows); });
    if (!outcome) taker.discard();
    return outcome;
  }

  [[nodiscard]] std::string shape_of(const InsightsRequest& request) const {
    return caller_.account + '?' + http::form_encode(request.shape());
  }

  GraphApi& api_;
  const SourceContext& context_;
  InsightsLimits& limits_;
  Caller caller_;
  PageTaker& rows_;
};

}  // namespace

void read_insights(GraphApi& api, const SourceContext& context, InsightsLimits& limits, const ReadRequest& request,
                   RowSink& sink) {
  if (!request.days) throw std::logic_error("insights are read for a range of days");
  const auto specs = Catalogue::get().specs_of(request.query);
  InsightsRows rows(specs, sink);
  Ladder ladder(api, context, limits, {.account = request.account.id, .stop = request.stop, .sink = &sink}, rows);
  ladder.read(InsightsRequest::of(request.query, specs, *request.days), {});
  rows.report_gaps(request.account);
}

}  // namespace millrace::meta_ads
