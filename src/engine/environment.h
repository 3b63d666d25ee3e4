#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/clock.h"
#include "model/definitions.h"
#include "model/destination.h"
#include "model/state_store.h"

namespace millrace::engine {

// The outside world of a run. All of it outlives the run.
class Environment {
 public:
  virtual ~Environment() = default;

  [[nodiscard]] virtual const Definitions& definitions() const = 0;
  virtual Clock& clock() = 0;
  virtual StateStore& state() = 0;
  [[nodiscard]] virtual std::filesystem::path spool_folder() const = 0;
  // By name, and the same object each time. They throw Error for an entry that cannot be used.
  virtual Source& source(const std::string& connection) = 0;
  virtual Destination& destination(const std::string& name) = 0;
};

struct RunRequest {
  const TransferDefinition& transfer;
  std::vector<const TransferTable*> tables;  // Those of the transfer to work on.
  Intent intent;
  std::stop_token stop;
};

struct TableProgress {
  std::string table;
  int pieces = 0;
  int pieces_done = 0;
  std::int64_t rows_fetched = 0;
  std::int64_t rows_inserted = 0;
};

}  // namespace millrace::engine
