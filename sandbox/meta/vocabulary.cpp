#include "sandbox/meta/vocabulary.h"

#include <ranges>

#include "base/format.h"
#include "base/keywords.h"
#include "sandbox/meta/entities/nodes.h"
#include "sandbox/meta/insights/breakdowns.h"
#include "sandbox/meta/insights/jobs.h"
#include "sandbox/meta/insights/periods.h"

namespace millrace::sandbox::meta {

std::map<std::string, Names> vocabulary() {
  std::map<std::string, Names> words{{"AdsInsights.Field", insights_field_names()},
                                     {"AdsInsights.Level", keywords(Level{}) | std::ranges::to<Names>()},
                                     {"AdsInsights.Breakdowns", breakdown_names()},
                                     {"AdsInsights.ActionBreakdowns", action_breakdown_names()},
                                     {"AdsInsights.ActionAttributionWindows", attribution_window_names()},
                                     {"AdsInsights.DatePreset", date_preset_names()},
                                     {"AdReportRun.Field", job_field_names()},
                                     {"Campaign.EffectiveStatus", effective_statuses(Level::campaign)},
                                     {"AdSet.EffectiveStatus", effective_statuses(Level::adset)},
                                     {"Ad.EffectiveStatus", effective_statuses(Level::ad)}};
  for (std::size_t index = 0; index < keywords(NodeType{}).size(); ++index) {
    const auto type = static_cast<NodeType>(index);
    words[formatted("{}.Field", name_of(type))] = field_names(type);
  }
  return words;
}

}  // namespace millrace::sandbox::meta
