#pragma once

#include <cstdint>
#include <memory>

#include "sandbox/meta/graph/page.h"
#include "sandbox/meta/insights/query.h"

namespace millrace::sandbox::meta {

// The answer to a query at one moment. Rows are computed when asked for: by period, then object, then segment.
struct Report {
  std::shared_ptr<const AdAccount> account;
  InsightsQuery query;
  Moment moment;

  [[nodiscard]] bool has_more_rows_than(std::int64_t rows) const;
  void fill(Page& page) const;
};

}  // namespace millrace::sandbox::meta
