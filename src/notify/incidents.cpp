#include "notify/incidents.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "notify/run_trouble.h"

namespace millrace::notify {
namespace {

using namespace std::chrono_literals;

// The names of incidents, as the state has them.
constexpr auto kFailed = "failed";
constexpr auto kPartial = "partial";
constexpr auto kPaused = "paused";
constexpr auto kStale = "stale";
constexpr std::string_view kTable = "table ";          // And its key: it does not load in full.
constexpr std::string_view kLostAccount = "account ";  // And its id.

std::string incident(std::string_view kind, const std::string& name) {
  return std::string(kind) + name;
}

Problem problem_of(const Diagnostic& diagnostic) {
  return {.cause = diagnostic.message, .fix = diagnostic.fix};
}

// What one run does to its transfer's incidents.
class RunReview {
 public:
  RunReview(Watch& watch, const TransferDefinition& transfer, const Run& run)
      : open_(watch.incidents),
        transfer_(transfer),
        run_(run),
        trouble_(trouble_of(run)),
        failed_(run.status == RunStatus::failed),
        is_whole_(
            std::ranges::all_of(transfer.tables, [&](const TransferTable& table) { return has_run(table.key); })) {}

  [[nodiscard]] bool refreshes_the_data() const { return !failed_ && is_whole_; }

  std::optional<News> news(const std::optional<Diagnostic>& auto_pause) {
    const bool was_unwell = is_unwell();
    const std::size_t regained = close_incidents();
    Message message{.transfers = {transfer_.name}, .run_id = run_.id};
    const std::size_t lost = open_all(kLostAccount, trouble_.lost_accounts);
    const bool has_new_table = open_all(kTable, trouble_.failed_tables) > 0;
    // A run may pause the transfer again after a resume, and that is news each time.
    if (auto_pause) {
      open_.insert(kPaused);
      message.events.push_back(Event::auto_pause);
    }
    if (lost > 0) message.events.push_back(Event::lost_access);
    if (failed_ && open_.insert(kFailed).second) message.events.push_back(Event::failure);
    if (run_.status == RunStatus::partial_success) {
      open_.insert(kPartial);
      if (has_new_table || lost > 0) message.events.push_back(Event::partial_success);
    }

    if (!message.events.empty()) {
      message.title = title_of(message.events.front(), lost);
      message.problems = problems_of(auto_pause);
    } else if (was_unwell && !is_unwell()) {
      message.events = {Event::recovery};
      message.title = formatted("Transfer `{}` has recovered", transfer_.name);
    } else if (regained > 0) {
      message.events = {Event::recovery};
      message.title = formatted("Transfer `{}` can read {} again", transfer_.name, accounts(regained));
    } else {
      return std::nullopt;
    }
    return News{std::move(message)};
  }

 private:
  static std::string accounts(std::size_t count) { return count_of(static_cast<long long>(count), "account"); }

  [[nodiscard]] bool has_run(const std::string& table) const {
    return std::ranges::contains(run_.tables, table, &TableResult::table);
  }

  // An account that has merely left the connection may never come back, so it keeps nothing else from recovering.
  [[nodiscard]] bool is_unwell() const {
    return std::ranges::any_of(open_, [](const std::string& name) { return !name.starts_with(kLostAccount); });
  }

  std::size_t open_all(std::string_view kind, const std::set<std::string>& names) {
    const std::size_t before = open_.size();
    for (const std::string& name : names) open_.insert(incident(kind, name));
    return open_.size() - before;
  }

  // Returns how many lost accounts were read again.
  std::size_t close_incidents() {
    if (failed_) return 0;
    open_.erase(kFailed);
    open_.erase(kPaused);
    std::erase_if(open_, [&](const std::string& name) {
      return name.starts_with(kTable) && is_mended(name.substr(kTable.size()));
    });
    if (!is_whole_) return 0;
    if (run_.status == RunStatus::success) open_.erase(kPartial);
    open_.erase(kStale);
    std::size_t regained = 0;
    for (const std::string& id : trouble_.sound_accounts) regained += open_.erase(incident(kLostAccount, id));
    // Those that the transfer no longer asks for.
    std::erase_if(open_, [&](const std::string& name) {
      if (!name.starts_with(kLostAccount) || run_.status != RunStatus::success) return false;
      return !trouble_.lost_accounts.contains(name.substr(kLostAccount.size()));
    });
    return regained;
  }

  [[nodiscard]] bool is_mended(const std::string& table) const {
    return (is_whole_ || has_run(table)) && !trouble_.failed_tables.contains(table);
  }

  [[nodiscard]] std::string title_of(Event event, std::size_t lost) const {
    const std::string start = formatted("Transfer `{}` ", transfer_.name);
    if (event == Event::auto_pause) return start + "was paused, because its runs keep failing";
    if (event == Event::lost_access) return start + "has lost access to " + accounts(lost);
    return start + (event == Event::failure ? "failed" : "loaded only part of its data");
  }

  [[nodiscard]] std::vector<Problem> problems_of(const std::optional<Diagnostic>& auto_pause) const {
    std::vector<Problem> problems = trouble_.problems;
    if (auto_pause && !std::ranges::contains(problems, auto_pause->message, &Problem::cause)) {
      problems.insert(problems.begin(), problem_of(*auto_pause));
    }
    if (auto_pause) {
      problems.insert(
          problems.begin(),
          {.cause = "no more runs are scheduled",
           .fix = formatted("mend what follows; if `millrace status` still shows the pause, run `millrace resume {}`",
                            transfer_.name)});
    }
    return problems;
  }

  std::set<std::string>& open_;
  const TransferDefinition& transfer_;
  const Run& run_;
  RunTrouble trouble_;
  bool failed_;
  bool is_whole_;  // It was for all the tables.
};

}  // namespace

bool concerns(const News& news, const ChannelDefinition& channel) {
  const auto takes = [&](Event event) { return channel.events.empty() || channel.events.contains(event); };
  const auto follows = [&](const std::string& transfer) { return channel.transfers.contains(transfer); };
  return std::ranges::any_of(news.message.events, takes) && std::ranges::none_of(news.told_by, takes) &&
         (channel.transfers.empty() || std::ranges::any_of(news.message.transfers, follows));
}

std::optional<News> after_run(Watch& watch, const TransferDefinition& transfer, const Run& run,
                              const std::optional<Diagnostic>& auto_pause) {
  if (!std::ranges::contains(std::array{RunStatus::success, RunStatus::partial_success, RunStatus::failed}, run.status))
    return std::nullopt;
  RunReview review(watch, transfer, run);
  if (review.refreshes_the_data()) watch.fresh_at = run.finished_at;
  return review.news(auto_pause);
}

Instant stale_from(Instant first_slot, Instant second_slot) {
  // One missed run is not yet stale, unless the next is far off. The hours are for the run itself.
  return std::min<Instant>(second_slot, first_slot + 24h) + 3h;
}

std::optional<News> when_stale(Watch& watch, const std::string& transfer, const std::optional<Diagnostic>& auto_pause) {
  if (!watch.incidents.insert(kStale).second) return std::nullopt;
  News news{{.events = {Event::stale},
             .title = formatted("The data of transfer `{}` has gone stale", transfer),
             .transfers = {transfer}}};
  const Instant since = std::chrono::floor<std::chrono::seconds>(watch.fresh_at.value());
  news.message.problems.push_back(
      {.cause =
           formatted("it is scheduled `{}`, and no run has loaded its tables since {}", watch.schedule, to_text(since)),
       .fix = formatted("see `millrace runs`, and that `millrace serve` is running; `millrace sync {}` catches up",
                        transfer)});
  if (auto_pause) news.message.problems.push_back(problem_of(*auto_pause));
  if (watch.incidents.contains(kFailed)) news.told_by.insert(Event::failure);
  if (watch.incidents.contains(kPaused)) news.told_by.insert(Event::auto_pause);
  return news;
}

std::optional<News> when_expiring(Watch& watch, const std::string& connection, std::vector<std::string> users,
                                  Instant expires_at, const Diagnostic& warning) {
  // Each token is warned of once. A platform may state the same expiry a little differently each time.
  const std::string name = "expires " + to_text(std::chrono::floor<Days>(expires_at));
  if (watch.incidents.contains(name)) return std::nullopt;
  watch.incidents = {name};
  return News{{.events = {Event::token_expiring},
               .title = formatted("The token of connection `{}` is about to expire", connection),
               .transfers = std::move(users),
               .connection = connection,
               .problems = {problem_of(warning)}}};
}

}  // namespace millrace::notify
