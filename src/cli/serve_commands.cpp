#include <CLI/CLI.hpp>

#include "cli/command_set.h"
#include "cli/serving.h"

namespace millrace::cli {
namespace {

// What was typed. Each command reads only its own.
struct Typed {
  api::Address address;
  bool stays_up = false;
  std::string name;
  bool admin = false;
};

void add_address(CLI::App& command, api::Address& address, CLI::Option* needed) {
  const std::array options{
      command.add_option("--host", address.host, "The address to listen on; 0.0.0.0 for all of them"),
      command.add_option("--port", address.port, "The port; 0 takes a free one")->check(CLI::Range(0, 65'535))};
  for (CLI::Option* option : options) {
    option->capture_default_str();
    if (needed != nullptr) option->needs(needed);
  }
}

void add_token_commands(CommandSet& commands, const std::shared_ptr<Typed>& typed) {
  const auto chosen = std::make_shared<CommandSet::Action>();
  auto& token = commands.add("token", "Create, list and revoke API tokens",
                             [chosen](Session& session) { return (*chosen)(session); });
  token.require_subcommand(1);
  const auto add = [&](const std::string& name, const std::string& description, const CommandSet::Action& action) {
    return token.add_subcommand(name, description)->callback([chosen, action] { *chosen = action; });
  };

  auto* create = add("create", "Make a token, and show it this once",
                     [typed](Session& session) { return create_token(session, typed->name, typed->admin); });
  create->add_option("name", typed->name, "What it is for")->required();
  create->add_flag("--admin", typed->admin, "Let it change things, not just read");
  add("list", "List the tokens", list_tokens);
  add("revoke", "End a token at once", [typed](Session& session) { return revoke_token(session, typed->name); })
      ->add_option("id", typed->name)
      ->required();
}

}  // namespace

void add_serve_commands(CommandSet& commands) {
  const auto typed = std::make_shared<Typed>();
  auto& server = commands.add("serve", "Run the schedules and the REST API until stopped",
                              [typed](Session& session) { return serve(session, typed->address); });
  add_address(server, typed->address, nullptr);
  add_token_commands(commands, typed);
  commands.add("reset-password", "Forget the server's password, and print a link that sets a new one", reset_password);

  auto& sample = commands.add("demo", "Sync sample data from the built-in sandbox, and show the result",
                              [typed](Session& session) {
                                return demo(session, typed->stays_up ? std::optional(typed->address) : std::nullopt);
                              });
  add_address(sample, typed->address, sample.add_flag("--serve", typed->stays_up, "Then stay up, with the server"));
}

}  // namespace millrace::cli
