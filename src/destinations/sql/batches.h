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

// Throws Error(conflict) if the batch has values that the table has no place for.
void require_a_column_for_each(const arrow::RecordBatch& batch, const arrow::Schema& schema);

// Widens each array to its column's type, and fills the columns that the batch lacks with NULL.
std::shared_ptr<arrow::RecordBatch> conform(const arrow::RecordBatch& batch,
                                            const std::shared_ptr<arrow::Schema>& schema);

}  // namespace millrace::sql
