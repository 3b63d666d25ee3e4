#pragma once

#include "sources/meta_ads/graph_api.h"

namespace millrace::meta_ads {

// Reads campaigns, ad sets, ads or creatives as they are now.
void read_entities(GraphApi& api, const ReadRequest& request, RowSink& sink);

}  // namespace millrace::meta_ads
