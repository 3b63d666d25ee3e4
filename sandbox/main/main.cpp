#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "sandbox/bigquery/bigquery_sandbox.h"
#include "sandbox/meta/meta_sandbox.h"
#include "sandbox/meta/vocabulary.h"

namespace millrace::sandbox {
namespace {

struct Arguments {
  MetaOptions options{.log_requests = false};
  BigQueryOptions warehouse{.log_requests = false};
  std::string now;
  bool serves_bigquery = false;
  bool prints_vocabulary = false;
};

void declare(CLI::App& app, Arguments& arguments) {
  auto& options = arguments.options;
  const auto check_instant = [](const std::string& text) {
    return parse_instant(text) ? "" : "write it like 2026-03-16T06:00:00Z";
  };
  const auto make_uniform = [&](const std::string&) { options.shape = MetaShape::uniform; };
  app.add_option("--port", options.port, "Port on 127.0.0.1; a free one by default")->check(CLI::Range(0, 65535));
  app.add_option("--now", arguments.now, "Where the clock starts")->check(check_instant);
  app.add_option("--seed", options.seed, "Seed of the generated figures");
  app.add_option("--accounts", options.accounts, "Serve this many uniform accounts, not the lifelike ones")
      ->check(CLI::Range(0, 10'000))
      ->each(make_uniform);
  app.add_option("--ads", options.ads, "Ads in each uniform account")
      ->check(CLI::Range(0, 100'000'000))
      ->each(make_uniform);
  app.add_option("--name-length", options.name_length, "Pad uniform campaign, ad set and ad names to this many bytes")
      ->check(CLI::Range(0, 100'000));
  app.add_option_function<unsigned>(
      "--latency-ms", [&](unsigned delay) { options.latency = std::chrono::milliseconds(delay); }, "Delay every reply");
  app.add_option("--app-secret", options.app_secret, "Require the matching appsecret_proof");
  app.add_flag("--cache", options.cache_replies, "Keep insights replies in memory");
  app.add_flag("!--no-late-conversions", options.late_conversions, "Conversions are final at once");
  app.add_flag("!--no-intraday-growth", options.intraday_growth, "Today's figures are whole from midnight");
  app.add_flag("--vocabulary", arguments.prints_vocabulary, "Print the accepted fields and enum values, and end");

  auto* bigquery = app.add_subcommand("bigquery", "Serve BigQuery and Google's token endpoint instead")->fallthrough();
  bigquery->callback([&] { arguments.serves_bigquery = true; });
  bigquery->add_option("--project", arguments.warehouse.project, "Id of the project");
  bigquery->add_flag("!--no-billing", arguments.warehouse.has_billing, "No DML, and data expires after 60 days");
  bigquery->add_flag("--rate-limits", arguments.warehouse.limits_rates, "Enforce the limits per 10 seconds");
}

void serve_until_signalled(const Arguments& arguments) {
  // Blocked before any thread starts, so that only `sigwait` gets them.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  SystemClock clock(parse_instant(arguments.now));
  const auto greet_and_wait = [&](const nlohmann::ordered_json& greeting) {
    std::cout << greeting << '\n' << std::flush;
    int received = 0;
    sigwait(&signals, &received);
  };
  if (arguments.serves_bigquery) {
    auto options = arguments.warehouse;
    options.port = arguments.options.port;
    BigQuerySandbox sandbox(options, clock);
    const auto key = nlohmann::ordered_json::parse(sandbox.google().service_account_key(options.project));
    greet_and_wait({{"url", sandbox.url()}, {"project", options.project}, {"key", key}});
  } else {
    const MetaSandbox sandbox(arguments.options, clock);
    greet_and_wait({{"url", sandbox.url()}, {"token", sandbox.token()}});
  }
}

int run(int argc, char** argv) {
  CLI::App app(
      "A local double of Meta's Marketing API. Prints its address and credentials, then serves until SIGTERM.");
  Arguments arguments;
  declare(app, arguments);
  CLI11_PARSE(app, argc, argv);
  if (arguments.prints_vocabulary) {
    std::cout << nlohmann::ordered_json(meta::vocabulary()) << '\n';
  } else {
    serve_until_signalled(arguments);
  }
  return 0;
}

}  // namespace
}  // namespace millrace::sandbox

int main(int argc, char** argv) {
  try {
    return millrace::sandbox::run(argc, argv);
  } catch (const millrace::Error& error) {
    std::cerr << "error: " << error.what() << "; " << error.fix() << '\n';
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  return 1;
}
