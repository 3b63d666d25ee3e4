#pragma once

#include "sources/kit/splitting.h"
#include "sources/meta_ads/graph_api.h"

namespace millrace::meta_ads {

// What one connection has learnt about the sizes that Meta serves.
struct InsightsLimits {
  kit::SizeMemory direct;
  kit::SizeMemory jobs;
};

// Asks directly. If that is too large it asks for a job, then for halves of the days, then for fewer objects at a time.
void read_insights(GraphApi& api, const SourceContext& context, InsightsLimits& limits, const ReadRequest& request,
                   RowSink& sink);

}  // namespace millrace::meta_ads
