#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "sandbox/meta/faults.h"
#include "sandbox/meta/objects.h"
#include "sandbox/meta/options.h"
#include "sandbox/meta/request.h"

namespace millrace::sandbox {

// A strict local double of Meta's Marketing API, served over HTTP on 127.0.0.1 from construction to destruction.
// Days, history limits, token expiry, blocks and jobs follow the clock, which must outlive it and is never slept on.
// Every method is thread-safe and may be called while requests run, also from `on_request`. Naming an account or
// object that does not exist, or adding one twice, throws Error(definition).
class MetaSandbox {
 public:
  MetaSandbox(const MetaOptions& options, Clock& clock);
  MetaSandbox(const MetaSandbox&) = delete;
  MetaSandbox& operator=(const MetaSandbox&) = delete;
  ~MetaSandbox();

  // "http://127.0.0.1:PORT". Paths start with a version from /v25.0 to /v27.0.
  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::string token() const;

  // ---- The world. Hand-written objects may join any shape, and have only the figures that are set for them.

  void add_account(const meta::Account& account);
  // An account with `ads` generated ads, like those of the uniform shape. Such accounts report few action types.
  void add_uniform_account(const meta::Account& account, int ads);
  // It leaves the list, and calls about it get 100/33.
  void remove_account(const std::string& account_id);
  // The same for clients, but it keeps its data and its truth, and can come back.
  void hide_account(const std::string& account_id, bool hidden = true);

  void add_campaign(const std::string& account_id, const meta::Campaign& campaign);
  void add_ad(const std::string& account_id, const meta::Ad& ad);
  // Of a campaign, ad set or ad. As at Meta, rows of past days show the new name.
  void rename(const std::string& account_id, const std::string& object_id, const std::string& name);
  void set_status(const std::string& account_id, const std::string& object_id, const std::string& status);
  void set_daily_budget(const std::string& account_id, const std::string& campaign_id, std::int64_t minor_units);

  // Replaces the ad's figures for that day. They are served as given from the start of the day in the account's zone;
  // all zeros mean no row. With a `country` such as "FR" it replaces that country's part, and the day is the sum of
  // the countries set.
  void set_figures(const std::string& account_id, const std::string& ad_id, Day day, const meta::Figures& figures,
                   const std::string& country = {});
  // Leaves the ad with no row on that day, generated or set.
  void clear_figures(const std::string& account_id, const std::string& ad_id, Day day);
  // Gives the account's generated rows on those days other figures, anew with each call.
  void restate(const std::string& account_id, DayRange days);

  // ---- The truth as of now, with no HTTP, faults or history limit

  // Those that /me/adaccounts lists.
  [[nodiscard]] std::vector<meta::Account> accounts() const;
  // A row per ad and day with activity, by day and then by ad. Archived and deleted ads are included.
  [[nodiscard]] std::vector<meta::TruthRow> truth(const std::string& account_id, DayRange days) const;

  // ---- Faults. Several may apply to one request; of those that replace the answer, the first added wins.

  FaultId add_fault(meta::Fault fault, meta::Match match = {});
  void clear_fault(FaultId id);
  // Also lifts running blocks.
  void clear_faults();
  // Still answers after the fault was cleared.
  [[nodiscard]] int times_applied(FaultId id) const;
  // From that instant the token gets 190/463. Empty makes it good again.
  void expire_token_at(std::optional<Instant> instant);

  // ---- Facebook Login, for the app of the options. Its dialog redirects at once, with what the user would answer.

  void set_consent(meta::Consent consent);
  // Another token, of a user who has no role in the app.
  std::string issue_token(std::optional<Instant> expires_at = std::nullopt);

  // ---- What clients did

  // In order of arrival.
  [[nodiscard]] std::vector<meta::Request> requests() const;
  [[nodiscard]] std::int64_t calls() const;
  [[nodiscard]] int peak_in_flight() const;
  // Calls refused by a running block, not counting the one that started it.
  [[nodiscard]] int calls_while_blocked() const;
  // Empties the log and zeroes the three counts above.
  void clear_requests();

  // Runs on the serving thread, with no lock held, after a request is logged and before faults and the world are
  // consulted. Several may run at once. It replaces the callback before it; an empty one removes it.
  void on_request(std::function<void(const meta::Request&)> callback);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace millrace::sandbox
