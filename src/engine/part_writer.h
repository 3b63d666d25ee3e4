#pragma once

#include <filesystem>
#include <vector>

#include "base/file.h"
#include "engine/batch_builder.h"
#include "engine/normaliser.h"

namespace millrace::engine {

// Streams the answer to one read into a spool file, normalised.
class PartWriter final : public RowSink {
 public:
  PartWriter(const ReadRequest& request, const std::filesystem::path& file);

  void add_row(std::span<const Cell> cells) override;
  std::size_t mark() override;
  void rewind(std::size_t mark) override;
  void report(Diagnostic diagnostic) override { diagnostics_.push_back(std::move(diagnostic)); }
  void mark_provisional(DayRange days) override { provisional_.add(days); }
  void count_api_call() override { ++api_calls_; }

  // Writes the rows that are still in memory.
  void flush();

  [[nodiscard]] const RowTally& tally() const { return normaliser_.tally(); }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  [[nodiscard]] std::int64_t api_calls() const { return api_calls_; }
  [[nodiscard]] const DaySet& provisional() const { return provisional_; }
  [[nodiscard]] Diagnostics diagnostics() const;

 private:
  struct Mark {
    std::int64_t bytes;
    RowTally tally;
  };

  void write(std::string_view message);

  Normaliser normaliser_;
  BatchBuilder batch_;
  File file_;
  std::int64_t bytes_ = 0;
  std::int64_t api_calls_ = 0;
  DaySet provisional_;
  Diagnostics diagnostics_;
  std::vector<Mark> marks_;
};

}  // namespace millrace::engine
