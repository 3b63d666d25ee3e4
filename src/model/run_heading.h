#pragma once

#include "model/json.h"

namespace millrace {

// The keys that the JSON of a run and of its summary begin with.
Json run_heading(const auto& run) {
  return {{"id", run.id},
          {"transfer", run.transfer},
          {"type", run.type},
          {"status", run.status},
          {"started_at", to_text(run.started_at)},
          {"finished_at", text_or_null(run.finished_at)},
          {"scheduled_for", text_or_null(run.scheduled_for)},
          {"interrupted", run.interrupted}};
}

}  // namespace millrace
