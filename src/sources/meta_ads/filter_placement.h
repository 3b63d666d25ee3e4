#pragma once

#include <vector>

#include "sources/meta_ads/grain.h"

namespace millrace::meta_ads {

// Decides who applies each filter, and fills the query's filters and filter fields. The query has all else already.
void place_filters(std::vector<Filter> filters, const Grain& grain, Query& query, std::vector<TableProblem>& problems);

}  // namespace millrace::meta_ads
