#pragma once

#include <expected>
#include <string>

#include "sources/meta_ads/graph_api.h"
#include "sources/meta_ads/insights_request.h"

namespace millrace::meta_ads {

// Has Meta build the report in the background, and gives the id under which it is ready. The Error is `too_large` if
// Meta says so or the job keeps failing, and `transient` if the job hangs. Other failures are thrown.
std::expected<std::string, Error> run_job(GraphApi& api, const SourceContext& context, const Caller& caller,
                                          const InsightsRequest& request);

}  // namespace millrace::meta_ads
