#pragma once

#include <string>
#include <vector>

#include "engine/spool.h"
#include "model/destination.h"

namespace millrace::engine {

// What every row of a commit is stamped with.
struct Stamp {
  std::string sync_id;
  Instant synced_at;
  bool with_snapshot_date = false;
};

// Streams sealed parts as the table's rows: fields under their column names, with the system columns beside them.
// The arguments outlive the result. A part that cannot be read is deleted, so that the next run fetches it again.
BatchSource read_parts(const Spool& spool, const std::vector<Part>& parts, const Migration& layout, const Stamp& stamp);

}  // namespace millrace::engine
