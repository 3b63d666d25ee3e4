#include "destinations/postgres/copy_encoder.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <arrow/util/bit_util.h>

#include <array>
#include <bit>
#include <cstring>

#include "base/dates.h"
#include "destinations/postgres/names.h"

namespace millrace::postgres {
namespace {

// PostgreSQL counts days and microseconds from here.
constexpr Day kEpoch = std::chrono::year(2000) / 1 / 1;
constexpr auto kEpochDays = static_cast<std::uint32_t>(kEpoch.time_since_epoch().count());
constexpr auto kEpochMicroseconds = static_cast<std::uint64_t>(Instant(kEpoch).time_since_epoch().count());

// A numeric is four 16-bit numbers and then its digits in base 10,000, of which nine decimals take three.
constexpr unsigned kBase = 10'000;
constexpr std::size_t kMostDigits = 11;
constexpr int kFractionDigits = 3;
constexpr std::uint16_t kDecimals = 9;
constexpr std::uint16_t kNegative = 0x4000;
constexpr std::size_t kMostBytesBesideText = 4 + 8 + (2 * kMostDigits);

template <typename Unsigned>
char* put(char* out, Unsigned number) {
  if constexpr (std::endian::native == std::endian::little) number = std::byteswap(number);
  std::memcpy(out, &number, sizeof number);
  return out + sizeof number;
}

template <typename Unsigned>
char* put_field(char* out, Unsigned number) {
  return put(put<std::uint32_t>(out, sizeof number), number);
}

char* put_text(char* out, std::string_view text) {
  out = put(out, static_cast<std::uint32_t>(text.size()));
  std::memcpy(out, text.data(), text.size());
  return out + text.size();
}

template <typename Unsigned>
char* put_numeric(char* out, Unsigned billionths, bool negative) {
  std::array<std::uint16_t, kMostDigits> digits{};  // The least significant first.
  digits[0] = static_cast<std::uint16_t>(billionths % 10 * 1000);
  std::size_t end = 1;
  for (billionths /= 10; billionths != 0; billionths /= kBase)
    digits[end++] = static_cast<std::uint16_t>(billionths % kBase);
  std::size_t first = 0;
  while (first < end && digits[first] == 0) ++first;

  out = put(out, static_cast<std::uint32_t>(8 + (2 * (end - first))));
  out = put(out, static_cast<std::uint16_t>(end - first));
  out = put(out, static_cast<std::uint16_t>(static_cast<int>(end) - 1 - kFractionDigits));
  out = put<std::uint16_t>(out, negative ? kNegative : 0);
  out = put(out, kDecimals);
  while (end > first) out = put(out, digits[--end]);
  return out;
}

char* put_decimal(char* out, __int128 billionths) {
  const auto size = static_cast<unsigned __int128>(billionths < 0 ? -billionths : billionths);
  // Dividing 128 bits is slow, and few amounts need it.
  return size >> 64 == 0 ? put_numeric(out, static_cast<std::uint64_t>(size), billionths < 0)
                         : put_numeric(out, size, billionths < 0);
}

// An array's buffers, looked up once for all its rows.
class ColumnReader {
 public:
  explicit ColumnReader(const arrow::ArrayData& data)
      : type_(data.type->id()),
        offset_(data.offset),
        validity_(data.GetNullCount() == 0 ? nullptr : data.GetValues<std::uint8_t>(0, 0)),
        values_(data.GetValues<std::uint8_t>(1, 0)) {
    if (type_ != arrow::Type::STRING) return;
    letters_ = data.GetValues<char>(2, 0);
    const std::string_view all = text_between(offset_, offset_ + data.length);
    has_nul_ = all.contains('\0');
    text_bytes_ = all.size() * (has_nul_ ? without_nul({"\0", 1}).size() : 1);
  }

  [[nodiscard]] std::size_t text_bytes() const { return text_bytes_; }

  char* write(char* out, std::int64_t row, std::int64_t& mended_values) const {
    const std::int64_t index = offset_ + row;
    if (validity_ != nullptr && !arrow::bit_util::GetBit(validity_, index)) return put(out, ~std::uint32_t{0});
    switch (type_) {
      case arrow::Type::STRING: {
        const std::string_view text = text_between(index, index + 1);
        if (!has_nul_ || !text.contains('\0')) return put_text(out, text);
        ++mended_values;
        return put_text(out, without_nul(text));
      }
      case arrow::Type::DECIMAL128: return put_decimal(out, value<__int128>(index));
      case arrow::Type::DATE32: return put_field(out, value<std::uint32_t>(index) - kEpochDays);
      case arrow::Type::TIMESTAMP: return put_field(out, value<std::uint64_t>(index) - kEpochMicroseconds);
      case arrow::Type::BOOL: return put_field<std::uint8_t>(out, arrow::bit_util::GetBit(values_, index) ? 1 : 0);
      default: return put_field(out, value<std::uint64_t>(index));  // The bits of an integer or a float.
    }
  }

 private:
  template <typename Number>
  [[nodiscard]] Number value(std::int64_t index) const {
    Number number{};
    std::memcpy(&number, values_ + (static_cast<std::size_t>(index) * sizeof number), sizeof number);
    return number;
  }

  [[nodiscard]] std::string_view text_between(std::int64_t first, std::int64_t end) const {
    return {letters_ + value<std::int32_t>(first), letters_ + value<std::int32_t>(end)};
  }

  arrow::Type::type type_;
  std::int64_t offset_;
  const std::uint8_t* validity_;
  const std::uint8_t* values_;
  const char* letters_ = nullptr;
  bool has_nul_ = false;
  std::size_t text_bytes_ = 0;
};

}  // namespace

std::string_view CopyEncoder::encode(const arrow::RecordBatch& batch) {
  const auto rows = static_cast<std::size_t>(batch.num_rows());
  if (rows == 0) return {};
  std::vector<ColumnReader> columns;
  std::size_t room = rows * sizeof(std::uint16_t);
  for (const auto& data : batch.column_data())
    room += columns.emplace_back(*data).text_bytes() + (rows * kMostBytesBesideText);
  if (buffer_.size() < room) buffer_.resize(room);

  char* out = buffer_.data();
  for (std::int64_t row = 0; row < batch.num_rows(); ++row) {
    out = put(out, static_cast<std::uint16_t>(columns.size()));
    for (const ColumnReader& column : columns) out = column.write(out, row, mended_values_);
  }
  return {buffer_.data(), out};
}

}  // namespace millrace::postgres
