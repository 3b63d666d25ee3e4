#pragma once

#include <functional>
#include <optional>
#include <string>

#include "destinations/bigquery/record.h"
#include "destinations/bigquery/session.h"

namespace millrace::bigquery {

// Keeps the Record of one table. No transaction spans a load job and anything else, so the record lives in the text of
// a view, which is free to read and write and has an etag. Before a job is sent, its id and its outcome are saved
// there; from then on the job's own state says which record holds. Only one job is pending at a time.
class Ledger {
 public:
  // Who is asking, so that a job which they themselves left is not waited for.
  struct Caller {
    Fence fence;
    std::string commit_id;
  };

  struct Reading {
    Record record;
    std::string version;  // Differs whenever the record may.
  };

  Ledger(Session& session, std::string table, Caller caller = {});

  // Writes nothing, and waits for a job that is running. Unset if the table was never ours.
  std::optional<Reading> read();

  // Brings any pending job to its end, and gives the record. Throws Error(conflict) if the caller is superseded.
  std::optional<Record> settle();
  // Each of these follows `settle`, and returns false if another writer came between.
  bool save(const Record& record);
  bool save_pending(const std::string& job_id, const Record& outcome);
  // Follows `save_pending`, with the job that was then sent.
  void save_end(const Job& job);

  void raise_fence();

  // Makes or replaces the table's view of newest snapshots.
  void write_latest_view(const Record& record);

 private:
  bool load();
  bool store(const LedgerPage& page);
  Job end_of(const PendingJob& pending);
  bool close(const Job& job, bool just_ended);

  Session& session_;
  std::string table_;
  std::string view_;
  Caller caller_;
  LedgerPage page_;
  std::optional<std::string> etag_;  // Unset while there is no view.
};

}  // namespace millrace::bigquery
