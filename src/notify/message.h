#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/dates.h"
#include "model/definitions.h"

namespace millrace::notify {

// One cause, and all that it struck.
struct Problem {
  std::string cause;
  std::string fix;
  std::vector<std::string> tables;
  std::vector<std::string> accounts;
};

// What people are told, whatever the channel. It holds no secret.
struct Message {
  std::string id;             // The same for every attempt and channel.
  std::vector<Event> events;  // The gravest first. None for a test.
  Instant at;
  std::string title;
  std::vector<std::string> transfers;
  std::string connection;
  std::string run_id;
  std::vector<Problem> problems;

  [[nodiscard]] std::string_view event_name() const { return events.empty() ? "test" : name_of(events.front()); }
};

// One JSON object. The outbox stores it and webhooks get it, so a key is never renamed or given a new meaning.
std::string to_document(const Message& message);
Message from_document(const std::string& document);

// The lines that follow the title, with no control character in any. Long lists are cut short.
std::vector<std::string> detail_lines(const Message& message);

}  // namespace millrace::notify
