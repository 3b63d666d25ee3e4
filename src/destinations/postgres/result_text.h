#pragma once

#include "destinations/postgres/session.h"
#include "model/destination.h"

namespace millrace::postgres {

std::vector<ResultColumn> result_columns(const Result& result);

// Gives the rows to the sink, with numbers, days and times spelt as everywhere else in Millrace. The server must have
// written them in the ISO style and in UTC. Returns how many there were.
int read_as_text(const Result& result, ResultSink& sink);

}  // namespace millrace::postgres
