#include "config/reader.h"

#include <system_error>
#include <tuple>
#include <utility>

#include "base/format.h"
#include "base/whole_file.h"
#include "config/channel.h"
#include "config/endpoints.h"
#include "config/server.h"
#include "config/transfer.h"
#include "model/edit.h"

namespace millrace::config {
namespace {

Sections read_sections(const Keys& keys, const Context& context, Findings& findings) {
  const auto section = [&]<typename Entry>(std::string_view key,
                                           Entry (*read)(const Node&, const Context&, Findings&)) {
    return read_section<Entry>(keys, key, findings, [&](const Node& entry) { return read(entry, context, findings); });
  };
  Sections sections{.connections = section("connections", read_connection),
                    .destinations = section("destinations", read_destination),
                    .groups = section("table_groups", read_table_group)};
  if (auto& destinations = sections.destinations; destinations.entries.empty() && !context.destination_types.empty()) {
    destinations.entries.push_back(implicit_destination(context, findings));
    destinations.names.push_back(destinations.entries.back().name);
  }
  return sections;
}

Definitions read_root(const Node& root, const Context& context, Findings& findings) {
  if (root.kind == Node::Kind::nothing) {
    findings.error(1, "the file defines nothing", "add `connections` and `transfers`, as `millrace init` writes them");
    return {};
  }
  const Keys keys(root, words_of(keywords(FileSection{})), findings);
  Sections sections = read_sections(keys, context, findings);
  TransferReader reader(sections, findings);
  auto transfers = read_section<TransferDefinition>(keys, "transfers", findings,
                                                    [&](const Node& entry) { return reader.read(entry); });
  auto channels = read_section<ChannelDefinition>(keys, "notifications", findings, [&](const Node& entry) {
    return read_channel(entry, transfers, context, findings);
  });
  const Node* server = keys.find("server");
  return {.connections = std::move(sections.connections.entries),
          .destinations = std::move(sections.destinations.entries),
          .transfers = std::move(transfers.entries),
          .notifications = std::move(channels.entries),
          .server = server == nullptr ? ServerDefinition() : read_server(*server, context, findings)};
}

Reading unreadable(const std::filesystem::path& path, std::error_code cause) {
  const std::string name = printable(path.string());
  if (cause == std::errc::no_such_file_or_directory) {
    return {.diagnostics = {{.message = formatted("there is no `{}`", name),
                             .fix = "run `millrace init`, or name the workspace with `-C FOLDER`"}}};
  }
  return {.diagnostics = {{.message = formatted("cannot read `{}`: {}", name, to_lower(cause.message())),
                           .fix = "make it a file that this user may read"}}};
}

}  // namespace

Reading read_definitions(std::string_view yaml, const Context& context) {
  Findings findings;
  try {
    const auto root = parse_document(yaml, findings);
    Definitions definitions = root ? read_root(*root, context, findings) : Definitions();
    return {.definitions = std::move(definitions), .diagnostics = findings.by_line()};
  } catch (const Error& error) {
    Diagnostics diagnostics = findings.by_line();
    diagnostics.insert(diagnostics.begin(), to_diagnostic(error));
    return {.diagnostics = std::move(diagnostics)};
  }
}

Reading read_definitions_file(const std::filesystem::path& path, const Context& context) {
  std::error_code error;
  std::ignore = std::filesystem::file_size(path, error);
  if (error) return unreadable(path, error);
  try {
    return read_definitions(definitions_bytes(path), context);
  } catch (const Error& failure) {
    return {.diagnostics = {to_diagnostic(failure)}};
  }
}

std::string definitions_bytes(const std::filesystem::path& path) {
  // One byte past the limit is enough to have the file refused.
  return read_start_of(path, kLargestFile + 1);
}

}  // namespace millrace::config
