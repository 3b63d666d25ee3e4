#include "engine/part_writer.h"

#include <arrow/buffer.h>
#include <arrow/ipc/writer.h>
#include <fcntl.h>

#include "model/arrow_status.h"

namespace millrace::engine {

PartWriter::PartWriter(const ReadRequest& request, const std::filesystem::path& file)
    : normaliser_(request), batch_(request.query.fields), file_(file, O_WRONLY | O_CREAT | O_EXCL) {
  write(std::string_view(*require(arrow::ipc::SerializeSchema(batch_.schema(), arrow::system_memory_pool()))));
}

void PartWriter::write(std::string_view message) {
  file_.write(message);
  bytes_ += std::ssize(message);
}

void PartWriter::add_row(std::span<const Cell> cells) {
  if (!normaliser_.take(cells)) return;
  batch_.append(normaliser_.row_id(), normaliser_.values());
  if (batch_.full()) flush();
}

void PartWriter::flush() {
  if (batch_.empty()) return;
  arrow::ipc::IpcWriteOptions options;
  options.memory_pool = arrow::system_memory_pool();
  write(std::string_view(*require(arrow::ipc::SerializeRecordBatch(*batch_.finish(), options))));
}

std::size_t PartWriter::mark() {
  flush();
  marks_.push_back({bytes_, normaliser_.tally()});
  return marks_.size() - 1;
}

void PartWriter::rewind(std::size_t mark) {
  batch_.finish();
  bytes_ = marks_.at(mark).bytes;
  file_.truncate(bytes_);
  normaliser_.restore(marks_.at(mark).tally);
}

Diagnostics PartWriter::diagnostics() const {
  Diagnostics all = diagnostics_;
  all.append_range(normaliser_.warnings());
  return all;
}

}  // namespace millrace::engine
