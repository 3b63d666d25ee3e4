#include "http/client.h"

#include <algorithm>
#include <random>
#include <utility>

#include "base/format.h"
#include "http/encoding.h"

namespace millrace::http {
namespace {

using namespace std::chrono_literals;

constexpr int kMostTries = 5;
constexpr std::size_t kSecretsRemembered = 32;

// Waits that double up to a limit. Each is cut by a random part, so that requests which failed together spread out.
class Backoff {
 public:
  Backoff(Duration first, Duration longest) : next_(first), longest_(longest) {}

  Duration next() {
    std::random_device random;
    const double share = std::uniform_real_distribution(0.7, 1.0)(random);
    return std::chrono::ceil<Duration>(std::exchange(next_, std::min(next_ * 2, longest_)) * share);
  }

 private:
  Duration next_;
  Duration longest_;
};

}  // namespace

Client::Client(const SourceContext& context, std::shared_ptr<CredentialSource> credentials, int concurrency)
    : clock_(context.clock),
      transport_(context.transport),
      credentials_(std::move(credentials)),
      pacer_(context, concurrency) {}

void Client::send(const Call& call, Response& response) {
  bool renewed = false;
  Backoff after_fault(500ms, 4s);
  Backoff after_throttle(2s, 5min);
  Duration patience = kQuotaPatience;
  for (int faults = 0;;) {
    auto slot = pacer_.admit(call.account, patience, call.stop);
    const Credentials credentials = take_credentials(call.stop);
    call.on_send();
    auto [refusal, usage, wait] = exchange(call, credentials, response);
    const bool throttled = refusal && refusal->kind == ErrorKind::throttled;
    if (throttled) wait = std::max(wait, after_throttle.next());
    // The pacer hears of this reply before the slot passes on.
    if (wait > Duration()) hold(call.account, refusal ? refusal->scope : QuotaScope::account, wait);
    pacer_.observe(call.account, usage);
    slot.reset();

    if (!refusal) return;
    if (throttled) continue;
    if (refusal->kind == ErrorKind::auth && !std::exchange(renewed, true) &&
        credentials_->renew(credentials, call.stop)) {
      continue;
    }
    if (refusal->kind != ErrorKind::transient) throw to_error(*refusal);
    if (++faults == kMostTries) {
      if (refusal->timed_out) refusal->kind = ErrorKind::too_large;
      refusal->cause = formatted("after {} tries, {}", kMostTries, refusal->cause);
      throw to_error(*refusal);
    }
    clock_.sleep_for(after_fault.next(), call.stop);
  }
}

Credentials Client::take_credentials(const std::stop_token& stop) {
  Credentials credentials = credentials_->current(stop);
  const std::scoped_lock lock(mutex_);
  used_.remedy = credentials.remedy;
  for (const std::string& secret : credentials.secrets) {
    if (std::ranges::contains(used_.secrets, secret)) continue;
    if (used_.secrets.size() == kSecretsRemembered) used_.secrets.erase(used_.secrets.begin());
    used_.secrets.push_back(secret);
  }
  return credentials;
}

std::string Client::quote(std::string_view said) const {
  const std::scoped_lock lock(mutex_);
  return used_.quote(said);
}

void Client::hold(const std::string& account, QuotaScope scope, Duration wait) {
  pacer_.block(scope == QuotaScope::connection ? "" : account, wait);
}

Error Client::to_error(const Refusal& refusal) const {
  std::string cause = quote(refusal.cause);
  if (!refusal.said.empty()) cause += formatted(": \"{}\"", quote(refusal.said));
  const std::scoped_lock lock(mutex_);
  const bool has_remedy = refusal.fix == kReplaceCredentials && !used_.remedy.empty();
  return {refusal.kind, cause, has_remedy ? used_.remedy : refusal.fix};
}

Verdict Client::exchange(const Call& call, const Credentials& credentials, Response& response) {
  try {
    transport_.send(credentials.sign(call.request), response, call.stop);
  } catch (const Error& error) {
    return {.refusal = Refusal{.kind = error.kind(), .cause = error.what(), .fix = error.fix()}};
  }
  if (!call.returns_secrets) scrub(response.body, credentials.secrets);
  Verdict verdict = call.judge(response);
  if (verdict.refusal) verdict.wait = std::max(verdict.wait, retry_after(response, clock_.now()));
  return verdict;
}

}  // namespace millrace::http
