#include "sandbox/meta/insights/metric_writer.h"

#include <algorithm>

#include "base/format.h"
#include "sandbox/kit/json_text.h"

namespace millrace::sandbox::meta {
namespace {

bool is_sum(const Metric& metric) {
  return metric.formula == Formula::count || metric.formula == Formula::money;
}

// Appends `opening`, the number and a closing quote, if there is something to report.
bool write_number(std::string& out, std::string_view opening, const Metric& metric, std::int64_t amount,
                  const Tally& tally) {
  if (amount == 0) return false;
  const auto number = is_sum(metric) ? metric.counted(amount, tally) : metric.ratio(amount, tally);
  if (!number) return false;
  const int sum_decimals = metric.formula == Formula::money ? 2 : 0;
  out += opening;
  append_fixed(out, *number, is_sum(metric) ? sum_decimals : 6);
  out += '"';
  return true;
}

void write_scalar(std::string& out, std::string_view opening, const Metric& metric, const Tally& tally) {
  if (write_number(out, opening, metric, tally.amount(metric.measure), tally)) {
    out += ',';
  } else if (metric.name == "spend" || metric.name == "impressions" || metric.name == "clicks") {
    out.append(opening).append(R"(0",)");
  }
}

std::string_view side_value(std::string_view breakdown, int side) {
  if (breakdown == "action_device") return side == 1 ? "iphone" : "desktop";
  if (breakdown == "action_reaction") return side == 1 ? "like" : "love";
  if (breakdown == "action_video_type") return side == 1 ? "total" : "click_to_play";
  if (breakdown.ends_with("_id")) return side == 1 ? "7200000000000001" : "7200000000000002";
  return side == 1 ? "New this season" : "Our best sellers";
}

}  // namespace

MetricWriter::MetricWriter(const InsightsQuery& query, bool uniform)
    : query_(query), keys_{{R"(,"value":")", Window::setting}} {
  for (const auto& [name, window] : query.windows) keys_.emplace_back(formatted(R"(,"{}":")", name), window);
  for (const auto* metric : query.metrics) {
    if (query.omits_reach && metric->is_reach()) continue;
    columns_.push_back({.metric = metric,
                        .opening = formatted(R"("{}":{})", metric->name, metric->layout == Layout::scalar ? '"' : '['),
                        .entries = entries_of(*metric, uniform)});
  }
}

std::vector<MetricWriter::Entry> MetricWriter::entries_of(const Metric& metric, bool uniform) const {
  std::vector<Entry> entries;
  for (const auto& action : metric.actions) {
    const auto passes = [&](const FilterClause& clause) { return text_passes(action.type, clause); };
    if ((uniform && !action.in_uniform) || !std::ranges::all_of(query_.action_filters, passes)) continue;
    const auto opening =
        formatted(R"({{"{}":"{}")", metric.layout == Layout::result_list ? "indicator" : "action_type", action.type);
    if (query_.action_breakdowns.empty() || !is_sum(metric) || metric.layout == Layout::result_list) {
      entries.push_back({.action = action, .opening = opening});
      continue;
    }
    for (const int side : {1, 2}) {
      entries.push_back({.action = action, .opening = opening, .side = side});
      for (const auto& breakdown : query_.action_breakdowns) {
        entries.back().opening += formatted(R"(,"{}":"{}")", breakdown, side_value(breakdown, side));
      }
    }
  }
  return entries;
}

bool MetricWriter::write_entry(std::string& out, const Metric& metric, const Entry& entry, const Tally& tally) const {
  const auto amount_in = [&](Window window) {
    const auto amount = tally.amount(entry.action.measure, window) * entry.action.multiple;
    if (entry.side == 0) return amount;
    return entry.side == 1 ? amount - (amount / 3) : amount / 3;
  };
  out += entry.opening;
  bool has_number = false;
  if (metric.layout == Layout::result_list) {
    has_number = write_number(out, R"(,"values":[{"value":")", metric, amount_in(Window::setting), tally);
    out += R"(,"attribution_windows":["default"]}])";
  } else {
    for (const auto& [opening, window] : keys_) {
      has_number = write_number(out, opening, metric, amount_in(window), tally) || has_number;
    }
  }
  out += "},";
  return has_number;
}

void MetricWriter::write_list(std::string& out, const Column& column, const Tally& tally) const {
  const auto before = out.size();
  out += column.opening;
  for (const auto& entry : column.entries) {
    const auto mark = out.size();
    if (!write_entry(out, *column.metric, entry, tally)) out.resize(mark);
  }
  if (out.back() == '[') {
    out.resize(before);
  } else {
    out.back() = ']';
    out += ',';
  }
}

void MetricWriter::write(std::string& out, const Tally& tally) const {
  for (const auto& column : columns_) {
    if (column.metric->layout == Layout::scalar) {
      write_scalar(out, column.opening, *column.metric, tally);
    } else {
      write_list(out, column, tally);
    }
  }
}

}  // namespace millrace::sandbox::meta
