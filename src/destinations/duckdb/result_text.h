#pragma once

#include "model/destination.h"

namespace arrow {
class RecordBatchReader;
}

namespace millrace::duckdb {

// Gives a result to the sink as text, with numbers, days and times spelt as everywhere else in Millrace.
void read_as_text(arrow::RecordBatchReader& reader, ResultSink& sink);

}  // namespace millrace::duckdb
