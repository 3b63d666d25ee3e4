#pragma once

#include <vector>

#include "destinations/bigquery/session.h"
#include "model/destination.h"

namespace millrace::bigquery {

// Gives a query job's result to the sink, with numbers, days and times spelt as everywhere else in Millrace.
void read_result(Session& session, const Job& job, ResultSink& sink);

std::vector<ResultRow> rows_of(Session& session, const Job& job);

}  // namespace millrace::bigquery
