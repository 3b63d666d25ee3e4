#include "config/channel.h"

#include <re2/re2.h>

#include "config/base_url.h"
#include "config/settings.h"

namespace millrace::config {
namespace {

constexpr auto kTlsPort = "465";
constexpr auto kSubmissionPort = "587";

// The path of a webhook is its credential, so only what comes before it is looked at, and nothing is repeated.
void check_webhook(const Keys& keys, Settings& settings, Findings& findings) {
  if (!settings.contains("url")) return;
  static const RE2 address(R"(([^/]*//[^/?#]*)[!-~]*)");
  const std::string url(trim(setting(settings, "url")));
  settings["url"] = {url};
  try {
    std::string origin;
    parse_base_url(RE2::FullMatch(url, address, &origin) ? origin : "");
  } catch (const Error& error) {
    findings.error(keys.find("url")->line, formatted("`url` {}", error.what()),
                   "paste the whole address, with no user name: `https://...`, or plain http to this machine only");
  }
}

void check_addresses(const Keys& keys, const Settings& settings, const std::string& key, Findings& findings) {
  static const RE2 address(R"([\w.!#$%&'*+/=?^`{|}~-]{1,64}@[A-Za-z0-9][A-Za-z0-9.-]{0,188})");
  const auto found = settings.find(key);
  if (found == settings.end()) return;
  if (std::ranges::all_of(found->second, [](const std::string& each) { return RE2::FullMatch(each, address); })) return;
  findings.error(keys.find(key)->line, formatted("`{}` holds something that is not a mail address", key),
                 "write just `name@example.com`, in ASCII");
}

bool is_this_machine(const std::string& host) {
  try {
    parse_base_url("http://" + host);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void check_mail(const Keys& keys, Settings& settings, Findings& findings) {
  check_addresses(keys, settings, "from", findings);
  check_addresses(keys, settings, "to", findings);
  if (keys.find("username") != nullptr) keys.require("password", "add `password: ${NAME}`, or remove `username`");
  if (keys.find("password") != nullptr) keys.require("username", "add `username`, or remove `password`");
  settings.try_emplace("security", Words{setting(settings, "port") == kTlsPort ? "tls" : "starttls"});
  const std::string security = setting(settings, "security");
  settings.try_emplace("port", Words{security == "none" ? "25" : security == "tls" ? kTlsPort : kSubmissionPort});
  if (security == "none" && settings.contains("host") && !is_this_machine(setting(settings, "host"))) {
    findings.error(keys.find("security")->line, "`security: none` would send mail and passwords unencrypted",
                   "use `starttls` or `tls`; `none` is for localhost, 127.0.0.1 and [::1] only");
  }
}

// Nothing stands for all, so a list that is there must not be empty.
std::span<const Node> read_filter(const Node* node, Findings& findings) {
  if (node == nullptr) return {};
  if (node->kind != Node::Kind::text && node->children.empty()) {
    findings.error(node->line, ticked_word(node->key) + " is empty", "list at least one, or remove the key to get all");
    return {};
  }
  return read_items(*node, findings);
}

}  // namespace

const std::vector<SettingSpec>& channel_settings(ChannelType type) {
  static const std::vector<SettingSpec> webhook{
      {.name = "url", .description = "Where to post", .required = true, .secret = true, .names_host = true},
      {.name = "signing_secret", .description = "The key that messages are signed with", .secret = true}};
  static const std::vector<SettingSpec> smtp{
      {.name = "host",
       .description = "The mail server's name alone, such as smtp.example.com",
       .pattern = R"([A-Za-z0-9][A-Za-z0-9._-]*|\[[0-9A-Fa-f:]+\])",
       .required = true,
       .names_host = true},
      {.name = "port", .type = SettingType::integer, .minimum = 1, .maximum = 65'535, .names_host = true},
      {.name = "security", .choices = {"starttls", "tls", "none"}, .names_host = true},
      {.name = "ca_file", .description = "The certificates to trust in place of the system's", .names_host = true},
      {.name = "username", .description = "One line", .pattern = R"([^\r\n]+)"},
      {.name = "password", .secret = true},
      {.name = "from", .required = true},
      {.name = "to", .type = SettingType::list, .required = true}};
  return type == ChannelType::webhook ? webhook : smtp;
}

ChannelDefinition read_channel(const Node& entry, const Section<TransferDefinition>& transfers, const Context& context,
                               Findings& findings) {
  ChannelDefinition channel{.name = entry.key};
  const auto type = read_deciding_key(entry, "type", words_of(keywords(ChannelType{})), findings);
  if (!type) return channel;
  channel.type = static_cast<ChannelType>(*type);
  const auto& specs = channel_settings(channel.type);
  Words known = words_of(specs, &SettingSpec::name);
  known.append_range(Words{"type", "events", "transfers"});
  const Keys keys(entry, known, findings);
  const Variables variables{context.environment, channel.unusable};
  channel.settings = read_settings(keys, specs, {}, findings, &variables);
  (channel.type == ChannelType::webhook ? check_webhook : check_mail)(keys, channel.settings, findings);

  for (const Node& item : read_filter(keys.find("events"), findings)) {
    if (const auto event = read_keyword<Event>(item, "event", findings)) channel.events.insert(*event);
  }
  for (const Node& item : read_filter(keys.find("transfers"), findings)) {
    if (const auto* transfer = transfers.read_reference(item, "transfer", findings))
      channel.transfers.insert(transfer->name);
  }
  return channel;
}

}  // namespace millrace::config
