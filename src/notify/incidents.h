#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/incident_store.h"
#include "model/run.h"
#include "notify/message.h"

// Pure functions. Each brings a watch up to date, and returns the one thing that there is to say, if anything is new.
namespace millrace::notify {

struct News {
  Message message;  // Without its id and time.
  // A channel that takes one of these has heard of the trouble already.
  std::set<Event> told_by;
};

bool concerns(const News& news, const ChannelDefinition& channel);

// `auto_pause` is the reason, if this run paused the transfer.
std::optional<News> after_run(Watch& watch, const TransferDefinition& transfer, const Run& run,
                              const std::optional<Diagnostic>& auto_pause);

// From the first two times for which a run was scheduled since the data was fresh.
Instant stale_from(Instant first_slot, Instant second_slot);

// For a transfer whose data has not been fresh since `watch.fresh_at`, which is too long.
std::optional<News> when_stale(Watch& watch, const std::string& transfer, const std::optional<Diagnostic>& auto_pause);

// For a connection whose token is about to expire. `users` are its transfers.
std::optional<News> when_expiring(Watch& watch, const std::string& connection, std::vector<std::string> users,
                                  Instant expires_at, const Diagnostic& warning);

}  // namespace millrace::notify
