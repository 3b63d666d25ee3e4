#pragma once

#include <memory>
#include <vector>

#include "model/destination.h"

namespace arrow {
class Schema;
}

// For warehouses that take rows only in the exact types of their columns.
namespace millrace::sql {

// The columns that Millrace can write, in order.
std::shared_ptr<arrow::Schema> writable_schema(const std::vector<Column>& columns);

// Widens each array to its column's type, and fills the columns that the batch lacks with NULL.
std::shared_ptr<arrow::RecordBatch> conform(const arrow::RecordBatch& batch,
                                            const std::shared_ptr<arrow::Schema>& schema);

}  // namespace millrace::sql
