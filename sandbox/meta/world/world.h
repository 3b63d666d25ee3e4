#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "sandbox/meta/world/ad_account.h"

namespace millrace::sandbox::meta {

// An account as it was at one time, which later edits leave alone.
struct Snapshot {
  std::shared_ptr<const AdAccount> account;  // Null if there is no such account.
  std::uint64_t version = 0;                 // No other snapshot has it.
};

// The accounts. Thread-safe. What is documented to throw, throws Error(definition).
class World {
 public:
  explicit World(const MetaOptions& options);

  // Throws if the id is taken.
  void add(AdAccount account);
  // These throw if there is no such account.
  void remove(const std::string& id);
  void hide(const std::string& id, bool hidden);
  void edit(const std::string& id, const std::function<void(AdAccount&)>& change);
  [[nodiscard]] Snapshot even_if_hidden(const std::string& id);

  // What clients can see.
  [[nodiscard]] Snapshot find(const std::string& id);
  [[nodiscard]] std::vector<Snapshot> listed();

 private:
  struct Entry {
    AdAccount account;
    bool hidden = false;
    Snapshot snapshot;  // Taken at the first read after an edit, so a run of edits copies nothing.
  };
  using Entries = std::vector<Entry>;

  Entries::iterator locate(const std::string& id);
  Entries::iterator require(const std::string& id);
  Snapshot snapshot_of(Entry& entry);

  std::mutex mutex_;
  Entries entries_;
  std::uint64_t snapshots_ = 0;
};

std::vector<TruthRow> truth_rows(const AdAccount& account, DayRange days, Instant now);

}  // namespace millrace::sandbox::meta
