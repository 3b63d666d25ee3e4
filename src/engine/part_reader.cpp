#include "engine/part_reader.h"

#include <arrow/array/array_base.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>

#include "base/format.h"
#include "engine/batch_builder.h"
#include "model/arrow_status.h"
#include "model/naming.h"

namespace millrace::engine {
namespace {

class PartReader {
 public:
  PartReader(const Spool& spool, const std::vector<Part>& parts, const Migration& layout, const Stamp& stamp)
      : spool_(spool), rest_(parts), layout_(layout), stamp_(stamp) {}

  std::shared_ptr<arrow::RecordBatch> operator()() {
    while (!rest_.empty()) {
      try {
        if (auto batch = next_of(rest_.front())) return batch;
      } catch (const Error& error) {
        spool_.remove_files({rest_.front()});
        throw Error(ErrorKind::storage, formatted("a spool file is damaged: {}", excerpt(error.what())),
                    "sync again, and it is fetched anew");
      }
      rest_ = rest_.subspan(1);
      stream_.reset();
    }
    return nullptr;
  }

 private:
  std::shared_ptr<arrow::RecordBatch> next_of(const Part& part) {
    if (!stream_) open(part);
    const auto batch = require(stream_->Next());
    if (!batch) return nullptr;
    require(batch->Validate());
    arrow::ArrayVector arrays = batch->columns();
    for (const auto& constant : constants_) arrays.push_back(constant->Slice(0, batch->num_rows()));
    return arrow::RecordBatch::Make(schema_, batch->num_rows(), std::move(arrays));
  }

  void open(const Part& part) {
    auto file = require(arrow::io::ReadableFile::Open(spool_.file_of(part.id), arrow::system_memory_pool()));
    stream_ = require(arrow::ipc::RecordBatchStreamReader::Open(std::move(file)));

    arrow::FieldVector columns = stream_->schema()->fields();
    for (auto& column : std::span(columns).subspan(1)) column = column->WithName(layout_.column_of(column->name()));
    constants_.clear();
    const auto add_constant = [&](std::string_view name, const Value& value, FieldType type) {
      constants_.push_back(repeat(value, type, std::min(part.rows, BatchBuilder::kMostRows)));
      columns.push_back(arrow::field(std::string(name), constants_.back()->type()));
    };
    add_constant(kAccountIdColumn, std::string_view(part.account), FieldType::string);
    add_constant(kSyncIdColumn, std::string_view(stamp_.sync_id), FieldType::string);
    add_constant(kSyncedAtColumn, stamp_.synced_at, FieldType::timestamp);
    if (stamp_.with_snapshot_date) add_constant(kSnapshotDateColumn, part.origin.fetched_on, FieldType::date);
    schema_ = arrow::schema(std::move(columns));
  }

  const Spool& spool_;
  std::span<const Part> rest_;
  const Migration& layout_;
  const Stamp& stamp_;

  std::shared_ptr<arrow::RecordBatchReader> stream_;
  std::shared_ptr<arrow::Schema> schema_;
  arrow::ArrayVector constants_;
};

}  // namespace

BatchSource read_parts(const Spool& spool, const std::vector<Part>& parts, const Migration& layout,
                       const Stamp& stamp) {
  return PartReader(spool, parts, layout, stamp);
}

}  // namespace millrace::engine
