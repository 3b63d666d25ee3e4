#include <malloc.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <functional>
#include <iostream>

#include "base/format.h"
#include "cli/command_set.h"
#include "cli/commands.h"
#include "cli/messages.h"

namespace millrace::cli {
namespace {

// What was typed. Each command reads only its own.
struct Arguments {
  std::string folder;
  std::string now;
  bool json = false;

  std::string name;
  Names names;
  std::string table;
  Names tables;
  std::string report;
  std::string transfer;
  std::string destination;
  std::string format = "table";
  std::string from;
  std::string to;
  bool remove = false;
  bool yes = false;
  int limit = 20;
};

template <typename Time>
std::optional<Time> parse_time(std::string_view option, const std::string& text,
                               std::optional<Time> (*parse)(std::string_view), std::string_view example) {
  if (text.empty()) return std::nullopt;
  if (const auto time = parse(text)) return time;
  throw Error(ErrorKind::definition, formatted("`{}` cannot be `{}`", option, excerpt(text)),
              formatted("write it as {}", example));
}

class CommandLine final : private CommandSet {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "millrace " MILLRACE_VERSION);
    app_.add_option("-C", typed_.folder, "The folder that holds millrace.yaml")->type_name("WORKSPACE");
    app_.add_option("--now", typed_.now, "Where the clock starts, for replays and tests")->type_name("INSTANT");
    app_.add_flag("--json", typed_.json, "Print the result as JSON");
    app_.fallthrough()->require_subcommand(0, 1);
    add_setup_commands();
    add_connect_commands(*this);
    add_browsing_commands();
    add_sync_commands();
    add_schedule_commands(*this);
    add_history_commands();
    add_serve_commands(*this);
  }

  Exit run(int count, char** words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::Success& request_for_help) {
      return static_cast<Exit>(app_.exit(request_for_help));
    } catch (const CLI::ParseError& error) {
      print_diagnostic(std::cerr, {.message = error.what(), .fix = usage_fix()});
      return Exit::wrong_usage;
    }
    if (!chosen_) {
      std::cerr << app_.help();
      return Exit::wrong_usage;
    }
    Session session({.folder = typed_.folder.empty() ? std::nullopt : std::optional(typed_.folder),
                     .now = parse_time("--now", typed_.now, parse_instant, "2026-03-08T06:00:00Z"),
                     .json = typed_.json});
    try {
      return chosen_(session);
    } catch (const Error& error) {
      return session.fail(error);
    }
  }

 private:
  CLI::App& add(const std::string& name, const std::string& description, const Action& action) override {
    commands_.push_back(name);
    return *app_.add_subcommand(name, description)->callback([this, action] { chosen_ = action; });
  }

  std::string usage_fix() {
    if (const auto commands = app_.get_subcommands(); !commands.empty()) {
      return formatted("see `millrace {} --help`", commands.front()->get_name());
    }
    const auto rest = app_.remaining();
    return rest.empty() ? "see `millrace --help`" : suggest(rest.front(), commands_);
  }

  void add_search_words(CLI::App& command) {
    command.add_option("words,--search", typed_.names, "Words to search for");
  }

  void add_tables(CLI::App& command) {
    command.add_option("--table", typed_.tables, "Only this table; may be repeated")->allow_extra_args(false);
  }

  void add_limit(CLI::App& command, const std::string& description) {
    command.add_option("--limit", typed_.limit, description)->check(CLI::Range(1, 1'000'000))->capture_default_str();
  }

  void add_setup_commands() {
    add("init", "Write a starter millrace.yaml", init);
    add("validate", "Check millrace.yaml, without the network", validate);
    add("test", "Try connections and destinations", [this](Session& session) {
      return test(session, typed_.name);
    }).add_option("name", typed_.name, "A connection or destination; all if left out");
  }

  void add_browsing_commands() {
    auto& list_accounts = add("accounts", "List the accounts that a connection can read",
                              [this](Session& session) { return accounts(session, typed_.name, typed_.names); });
    list_accounts.add_option("connection", typed_.name)->required();
    add_search_words(list_accounts);

    auto& list_fields = add("fields", "List a platform's dimensions and metrics", [this](Session& session) {
      return fields(session, typed_.name, typed_.report, typed_.names);
    });
    list_fields.add_option("platform", typed_.name)->required();
    list_fields.add_option("--report", typed_.report, "Only the fields of this report");
    add_search_words(list_fields);

    auto& list_presets = add("presets", "List a platform's ready-made tables",
                             [this](Session& session) { return presets(session, typed_.name, typed_.names); });
    list_presets.add_option("platform", typed_.name)->required();
    add_search_words(list_presets);

    auto& show = add("preview", "Show a few finished rows of a table, and write nothing", [this](Session& session) {
      return preview(session, typed_.name, typed_.table, static_cast<std::size_t>(typed_.limit));
    });
    show.add_option("transfer", typed_.name)->required();
    show.add_option("table", typed_.table)->required();
    add_limit(show, "How many rows");
  }

  void add_sync_commands() {
    auto& explain = add("plan", "Show what a sync would fetch, change and delete, and why",
                        [this](Session& session) { return plan(session, typed_.names, typed_.tables); });
    auto& run_now = add("sync", "Run transfers now",
                        [this](Session& session) { return sync(session, typed_.names, typed_.tables); });
    for (CLI::App* command : {&explain, &run_now}) {
      command->add_option("transfers", typed_.names, "All if left out");
      add_tables(*command);
    }

    auto& again = add("resync", "Fetch a transfer's history, or a range of days, again", [this](Session& session) {
      const Intent intent{typed_.remove ? Intent::Kind::remove : Intent::Kind::retain,
                          parse_time("--from", typed_.from, parse_day, "2026-03-08"),
                          parse_time("--to", typed_.to, parse_day, "2026-03-08")};
      return resync(session, typed_.name, typed_.tables, intent, typed_.yes);
    });
    again.add_option("transfer", typed_.name)->required();
    add_tables(again);
    again.add_flag("--remove", typed_.remove, "Keep only the freshly fetched rows");
    again.add_option("--from", typed_.from, "The first day; the start of the history if left out")->type_name("DAY");
    again.add_option("--to", typed_.to, "The last day; today if left out")->type_name("DAY");
    again.add_flag("-y,--yes", typed_.yes, "Do not ask first");
  }

  void add_history_commands() {
    add("status", "Show how fresh and complete each table is", [this](Session& session) {
      return status(session, typed_.names);
    }).add_option("transfers", typed_.names, "All if left out");

    auto& history = add("runs", "List past runs, or show one",
                        [this](Session& session) { return runs(session, typed_.name, typed_.transfer, typed_.limit); });
    history.add_option("id", typed_.name, "A run's id, or the start of it");
    history.add_option("--transfer", typed_.transfer, "Only this transfer's runs");
    add_limit(history, "How many runs");

    auto& read = add("query", "Read the warehouse with SQL", [this](Session& session) {
      return query(session, typed_.name, typed_.destination, parse_keyword<Format>(typed_.format).value());
    });
    read.add_option("sql", typed_.name)->required();
    read.add_option("--destination", typed_.destination, "Needed if there are several");
    read.add_option("--format", typed_.format)
        ->check(CLI::IsMember(Names(std::from_range, keywords(Format{})), CLI::ignore_case))
        ->capture_default_str();
  }

  CLI::App app_{"Millrace keeps a warehouse filled with correct marketing data.", "millrace"};
  Arguments typed_;
  Names commands_;
  Action chosen_;
};

Exit run(int count, char** words) {
  try {
    const Exit exit = CommandLine().run(count, words);
    if (std::cout.flush()) return exit;
    throw Error(ErrorKind::storage, "cannot write the result", "check that there is room where the output goes");
  } catch (const std::exception& exception) {
    const Error error = as_error(exception);
    std::cout.flush();
    print_diagnostic(std::cerr, to_diagnostic(error));
    return exit_for(error);
  }
}

}  // namespace
}  // namespace millrace::cli

int main(int count, char** words) {
  // A sync frees and takes buffers of about a megabyte all the time. By default each would go back to the kernel.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // Arrow's own allocator takes several megabytes at its first use, and never gives them back.
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 0);
  const auto status = std::to_underlying(millrace::cli::run(count, words));
  // All is flushed and closed by now, and the teardown of the libraries would only delay the exit.
  std::_Exit(status);
}
