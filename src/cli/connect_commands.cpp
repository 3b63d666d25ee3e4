#include <CLI/CLI.hpp>

#include "app/connection_views.h"
#include "app/lookup.h"
#include "app/scheduler.h"
#include "base/text.h"
#include "cli/browser_sign_in.h"
#include "cli/command_set.h"
#include "cli/hidden_input.h"
#include "cli/json_output.h"
#include "cli/messages.h"
#include "cli/terminal.h"

namespace millrace::cli {
namespace {

using Words = std::vector<std::string>;

struct ConnectArguments {
  std::string name;
  // These two catch a token that was typed here, which the parser's own message would repeat.
  std::string token_flag;
  Words surplus;
  bool link = false;
  int days = app::kUsualLinkLife.count();
  BrowserOptions browser;

  [[nodiscard]] bool asks_for_browser() const { return browser.paste || browser.port || !browser.redirect_uri.empty(); }
};

std::string read_token(const std::string& connection, const std::stop_token& stop) {
  HiddenInput input;
  if (can_ask_user()) {
    std::cerr << formatted("Paste an access token for `{}`. It will not be shown: ", connection);
  }
  return input.read_entry(stop);
}

void print_connected(const app::Workspace& workspace, const app::Connected& connected) {
  const app::CredentialStatus& status = connected.status;
  std::cout << formatted("Connected `{}`, which can read {}.\n", status.connection,
                         count_of(static_cast<long long>(connected.accounts), "account"));
  if (status.expires_at) {
    std::cout << formatted("Connect again before {}, when the token expires.\n",
                           to_text(std::chrono::floor<Days>(*status.expires_at)));
  }
  if (!connected.resumed.empty()) {
    std::cout << formatted("Resumed {}. {}\n", join(connected.resumed, ", "),
                           app::has_scheduler(workspace) ? "The server now fetches what was missed."
                                                         : "`millrace sync` fetches what was missed.");
  }
  print_diagnostics(std::cerr, connected.warnings);
}

Exit print_link(Session& session, const ConnectArguments& typed) {
  const app::ClientLink link = app::create_link(session.workspace(), typed.name, Days(typed.days));
  if (session.wants_json()) {
    print_json(app::view(link));
  } else {
    std::cout << link.url << '\n';
    std::cerr << formatted("Whoever has this link can connect `{}` once, until {}, while `millrace serve` runs.\n",
                           typed.name, to_text(link.expires_at));
  }
  return Exit::success;
}

Exit connect(Session& session, const ConnectArguments& typed) {
  if (!typed.surplus.empty() || (!typed.token_flag.empty() && typed.token_flag != "true")) {
    throw Error(ErrorKind::definition, "`connect` takes one name, and never a token, which other users could see here",
                "run `millrace connect NAME --token`, and paste the token or send it to standard input");
  }
  if (typed.link) return print_link(session, typed);
  const std::stop_token stop = stop_on_interrupt();
  app::Workspace& workspace = session.workspace();
  app::require_connectable(workspace, typed.name);
  const bool has_app = app::credential_status(workspace, typed.name).can_sign_in;
  const bool uses_browser = typed.token_flag.empty() && (has_app || typed.asks_for_browser());
  const app::Connected connected = uses_browser
                                       ? sign_in_with_browser(workspace, typed.name, typed.browser, stop)
                                       : app::store_token(workspace, typed.name, read_token(typed.name, stop), stop);
  if (session.wants_json()) {
    print_json(app::view(connected));
  } else {
    print_connected(workspace, connected);
  }
  return Exit::success;
}

Exit disconnect(Session& session, const Words& names) {
  app::Workspace& workspace = session.workspace();
  for (const std::string& name : names) {
    if (!app::has_stored_credentials(workspace, name))
      app::look_up("connection", workspace.definitions().connections, name);
  }
  Json results = Json::array();
  for (const std::string& name : names) {
    const bool had_any = app::disconnect(workspace, name);
    results.push_back({{"connection", name}, {"forgotten", had_any}});
    if (session.wants_json()) continue;
    std::cout << (had_any ? formatted("Forgot the credentials of `{}`.\n", name)
                          : formatted("`{}` had no stored credentials.\n", name));
  }
  if (session.wants_json()) print_json(results);
  return Exit::success;
}

void add_connect(CommandSet& commands) {
  const auto typed = std::make_shared<ConnectArguments>();
  BrowserOptions& browser = typed->browser;
  auto& command = commands.add("connect", "Store a connection's credentials: sign in with a browser, or paste a token",
                               [typed](Session& session) { return connect(session, *typed); });
  command.add_option("name", typed->name, "A connection in millrace.yaml")->required();
  command.add_option("surplus", typed->surplus)->group("");
  auto* token =
      command.add_flag("--token", typed->token_flag, "Read a token from standard input, even if there is an app");
  auto* link =
      command.add_flag("--link", typed->link, "Print a link with which somebody else signs in, once")->excludes(token);
  command.add_option("--days", typed->days, "How long the link lasts")
      ->check(CLI::Range(1, static_cast<int>(app::kLongestLinkLife.count())))
      ->capture_default_str()
      ->needs(link);
  for (CLI::Option* option :
       {command.add_flag("--paste", browser.paste,
                         "Sign in on another machine, and paste the address that it leads to"),
        command
            .add_option("--port", browser.port,
                        formatted("Where the browser returns to on this machine [{}]", kUsualRedirectPort))
            ->check(CLI::Range(0, 65535)),
        command.add_option("--redirect-uri", browser.redirect_uri,
                           "Return to this address instead, and paste from there"),
        command.add_option("--timeout", browser.timeout_seconds, "Seconds to wait for the browser")
            ->check(CLI::Range(1, static_cast<int>(std::chrono::seconds(app::kAuthorisationLife).count())))
            ->capture_default_str()}) {
    option->excludes(token)->excludes(link);
  }
}

}  // namespace

void add_connect_commands(CommandSet& commands) {
  add_connect(commands);
  const auto names = std::make_shared<Words>();
  commands
      .add("disconnect", "Forget stored credentials, and end a link",
           [names](Session& session) { return disconnect(session, *names); })
      .add_option("names", *names, "Connections")
      ->required();
}

}  // namespace millrace::cli
