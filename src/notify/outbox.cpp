#include "notify/outbox.h"

#include <algorithm>

#include "base/format.h"
#include "base/hashing.h"

namespace millrace::notify {
namespace {

using namespace std::chrono_literals;

// docs/notifications.md states these. The first wait outlasts a sending, so it also keeps other processes away.
constexpr Duration kFirstWait = 1min;
constexpr Duration kLongestWait = 1h;
constexpr Days kLongestStay{3};
constexpr int kMostLetters = 1000;
constexpr int kAttemptsAtARefusedMessage = 3;

Duration wait_after(int earlier_attempts) {
  return std::min(kFirstWait * (1 << std::min(earlier_attempts, 10)), kLongestWait);
}

// A time further off than any wait was set by a clock that has since been put back.
bool is_due(const Letter& letter, Instant now) {
  return letter.attempts == 0 || letter.due_at <= now || letter.due_at > now + 2 * kLongestWait;
}

class Round {
 public:
  Round(IncidentStore& store, const Clock& clock, const Send& send) : store_(store), clock_(clock), send_(send) {}

  // Returns whether the letter has left the outbox. A channel that is null is no longer defined.
  bool try_letter(const Letter& letter, const ChannelDefinition* channel) {
    const Instant now = clock_.now();
    const bool is_old = letter.queued_at < now - kLongestStay;
    if (channel == nullptr ? !is_old : !is_due(letter, now) || !store_.claim(letter, now + wait_after(letter.attempts)))
      return false;
    if (channel != nullptr && send(letter, *channel)) return true;
    // Only after an attempt, so that a machine that was off for days still sends what it had.
    const std::int64_t dropped = store_.trim(letter.channel, now - kLongestStay, kMostLetters);
    if (dropped > 0)
      warn(formatted("gave up on {} for `{}`", count_of(dropped, "notification"), letter.channel), test_hint(letter));
    return false;
  }

  Diagnostics warnings;

 private:
  static std::string test_hint(const Letter& letter) {
    return formatted("`millrace test {}` tries the channel", letter.channel);
  }

  void warn(std::string message, std::string fix) {
    warnings.push_back({Severity::warning, std::move(message), std::move(fix)});
  }

  bool send(const Letter& letter, const ChannelDefinition& channel) {
    try {
      send_(channel, from_document(letter.document));
    } catch (const std::exception& exception) {
      const Error error = as_error(exception);
      if (error.kind() == ErrorKind::cancelled) return false;
      // It would keep all later ones waiting.
      const bool gives_up = error.kind() == ErrorKind::bad_data && letter.attempts + 1 >= kAttemptsAtARefusedMessage;
      warn(formatted("a notification for `{}` {}: {}", letter.channel,
                     gives_up ? "was given up" : "will be tried again", error.what()),
           error.fix());
      if (!gives_up) return false;
    }
    store_.remove(letter);
    return true;
  }

  IncidentStore& store_;
  const Clock& clock_;
  const Send& send_;
};

}  // namespace

std::vector<Letter> letters_for(std::optional<News> news, const std::vector<ChannelDefinition>& channels, Instant now) {
  std::vector<Letter> letters;
  if (!news) return letters;
  news->message.id = random_uuid();
  news->message.at = now;
  for (const ChannelDefinition& channel : channels) {
    if (concerns(*news, channel)) letters.push_back({channel.name, news->message.id, to_document(news->message), now});
  }
  return letters;
}

Diagnostics deliver(IncidentStore& store, const std::vector<ChannelDefinition>& channels, const Clock& clock,
                    const Send& send, const std::stop_token& stop) {
  Round round(store, clock, send);
  // Channels take turns, and one that fails is left alone for the rest of the call.
  std::set<std::string> done;
  for (bool moved = true; moved;) {
    moved = false;
    for (const Letter& letter : store.first_letters()) {
      if (stop.stop_requested() || done.contains(letter.channel)) continue;
      if (round.try_letter(letter, find_named(channels, letter.channel))) {
        moved = true;
      } else {
        done.insert(letter.channel);
      }
    }
  }
  return std::move(round.warnings);
}

}  // namespace millrace::notify
