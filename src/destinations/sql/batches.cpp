#include "destinations/sql/batches.h"

#include <arrow/array/util.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>

#include "base/format.h"
#include "model/arrow_status.h"
#include "model/arrow_type.h"

namespace millrace::sql {
namespace {

std::shared_ptr<arrow::Array> widened(std::shared_ptr<arrow::Array> array,
                                      const std::shared_ptr<arrow::DataType>& type) {
  if (array->type()->Equals(type)) return array;
  auto options = arrow::compute::CastOptions::Safe();
  options.allow_float_truncate = true;  // A whole number past 2^53 is rounded, as in any FLOAT64 column.
  return require(arrow::compute::Cast(*array, type, options));
}

}  // namespace

std::shared_ptr<arrow::Schema> writable_schema(const std::vector<Column>& columns) {
  arrow::FieldVector fields;
  for (const Column& column : columns) {
    if (column.type) fields.push_back(arrow::field(column.name, arrow_type(*column.type)));
  }
  return arrow::schema(std::move(fields));
}

void require_a_column_for_each(const arrow::RecordBatch& batch, const arrow::Schema& schema) {
  for (const std::string& name : batch.schema()->field_names()) {
    if (schema.GetFieldIndex(name) < 0) {
      throw Error(ErrorKind::conflict, formatted("column `{}` was changed during the load", name), "sync again");
    }
  }
}

std::shared_ptr<arrow::RecordBatch> conform(const arrow::RecordBatch& batch,
                                            const std::shared_ptr<arrow::Schema>& schema) {
  require_a_column_for_each(batch, *schema);
  arrow::ArrayVector arrays;
  for (const auto& field : schema->fields()) {
    auto array = batch.GetColumnByName(field->name());
    arrays.push_back(array ? widened(std::move(array), field->type())
                           : require(arrow::MakeArrayOfNull(field->type(), batch.num_rows())));
  }
  return arrow::RecordBatch::Make(schema, batch.num_rows(), std::move(arrays));
}

}  // namespace millrace::sql
