#include "notify/message.h"

#include <ranges>

#include "base/format.h"
#include "model/json.h"

namespace millrace::notify {
namespace {

constexpr std::size_t kMostListed = 10;
constexpr std::size_t kLongestSentence = 600;

std::string listed(const std::vector<std::string>& names, std::string_view noun) {
  std::string text = formatted("{}{} {}", noun, names.size() == 1 ? "" : "s",
                               printable(join(names | std::views::take(kMostListed), ", ")));
  if (names.size() > kMostListed) text += formatted(" and {} more", names.size() - kMostListed);
  return text;
}

}  // namespace

std::string to_document(const Message& message) {
  Json problems = Json::array();
  for (const auto& [cause, fix, tables, accounts] : message.problems) {
    problems.push_back({{"cause", cause}, {"fix", fix}, {"tables", tables}, {"accounts", accounts}});
  }
  return dump({{"id", message.id},
               {"event", message.event_name()},
               {"events", message.events},
               {"at", to_text(message.at)},
               {"title", message.title},
               {"transfers", message.transfers},
               {"connection", message.connection},
               {"run_id", message.run_id},
               {"problems", problems}});
}

Message from_document(const std::string& document) {
  const Json json = Json::parse(document);
  Message message{.id = json.at("id"),
                  .events = json.at("events"),
                  .at = parse_instant(json.at("at").get<std::string>()).value(),
                  .title = json.at("title"),
                  .transfers = json.at("transfers"),
                  .connection = json.at("connection"),
                  .run_id = json.at("run_id")};
  for (const Json& each : json.at("problems")) {
    message.problems.push_back({each.at("cause"), each.at("fix"), each.at("tables"), each.at("accounts")});
  }
  return message;
}

std::vector<std::string> detail_lines(const Message& message) {
  std::vector<std::string> lines;
  for (const auto& [cause, fix, tables, accounts] : message.problems | std::views::take(kMostListed)) {
    lines.emplace_back();
    lines.push_back("Cause: " + excerpt(cause, kLongestSentence));
    if (!tables.empty()) lines.push_back(listed(tables, "In the table"));
    if (!accounts.empty()) lines.push_back(listed(accounts, "For the account"));
    if (!fix.empty()) lines.push_back("Fix: " + excerpt(fix, kLongestSentence));
  }
  lines.emplace_back();
  if (message.problems.size() > kMostListed) lines.emplace_back("There were more problems than these.");
  const std::string at = to_text(Instant(std::chrono::floor<std::chrono::seconds>(message.at)));
  lines.push_back(message.run_id.empty() ? formatted("At {}.", at)
                                         : formatted("At {}. `millrace runs {}` shows the run.", at, message.run_id));
  return lines;
}

}  // namespace millrace::notify
