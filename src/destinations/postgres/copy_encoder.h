#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace arrow {
class RecordBatch;
}

namespace millrace::postgres {

// Writes PostgreSQL's binary COPY format.
class CopyEncoder {
 public:
  // The signature, no flags and no extension.
  static constexpr std::string_view kHeader{"PGCOPY\n\xFF\r\n\0\0\0\0\0\0\0\0\0", 19};
  static constexpr std::string_view kTrailer = "\xFF\xFF";

  // The arrays have the types that `arrow_type` gives. The bytes are valid until the next call.
  std::string_view encode(const arrow::RecordBatch& batch);

  // How many values have had a NUL replaced.
  [[nodiscard]] std::int64_t mended_values() const { return mended_values_; }

 private:
  std::string buffer_;
  std::int64_t mended_values_ = 0;
};

}  // namespace millrace::postgres
