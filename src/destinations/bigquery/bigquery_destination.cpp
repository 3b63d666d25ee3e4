#include "destinations/bigquery/bigquery_destination.h"

#include <limits>

#include "base/format.h"
#include "destinations/bigquery/bigquery_warehouse.h"
#include "destinations/bigquery/trial.h"
#include "http/google_credentials.h"
#include "http/google_identity.h"
#include "http/memory_ledger.h"

namespace millrace::bigquery {
namespace {

constexpr const char* kScope = "https://www.googleapis.com/auth/bigquery";
constexpr int kConcurrency = 16;

class BigQueryDestination final : public Destination {
 public:
  BigQueryDestination(Settings settings, DestinationContext context)
      : settings_(std::move(settings)),
        context_(std::move(context)),

        http_{context_.name, context_.clock, context_.transport, rate_limits_, context_.announce},
        client_(http_, http::google_credentials([this] { return identity(); }, kScope, http_), kConcurrency) {}

  std::unique_ptr<Warehouse> open(Access access, const std::stop_token& stop) override {
    return make_warehouse(begin_session(stop), access);
  }

  void test(const std::stop_token& stop) override { try_all_that_a_sync_does(*begin_session(stop)); }

  // Daily quotas count jobs, whatever their size.
  [[nodiscard]] CommitPace commit_pace() const override {
    return {.rows = std::numeric_limits<std::int64_t>::max(), .longest_gathering = std::chrono::minutes(5)};
  }

 private:
  [[nodiscard]] http::GoogleIdentity identity() const {
    return http::find_google_identity(setting(settings_, "key_file"), context_.workspace, context_.environment);
  }

  std::unique_ptr<Session> begin_session(const std::stop_token& stop) {
    const Site site{setting(settings_, "project"), setting(settings_, "dataset"), identity().description};
    return std::make_unique<Session>(Api(client_, context_.clock, setting(settings_, "base_url"), site, stop),
                                     setting(settings_, "location"), context_.workspace / ".millrace");
  }

  Settings settings_;
  DestinationContext context_;

  http::MemoryLedger rate_limits_;
  SourceContext http_;
  http::Client client_;
};

}  // namespace

DestinationType destination_type(const std::filesystem::path& /*workspace*/) {
  return {
      .id = "bigquery",
      .settings = {{.name = "project",
                    .description = "The id of the Google Cloud project that holds the dataset and pays for the jobs.",
                    .pattern = "([a-z0-9.-]+:)?[a-z][a-z0-9-]*",
                    .required = true},
                   {.name = "dataset",
                    .description = "The dataset that holds the tables, without the project. It is created if missing.",
                    .pattern = "[A-Za-z0-9_]+",
                    .required = true},
                   {.name = "location",
                    .description = "Where the dataset is, such as EU or europe-west1. A new one is in US if left out.",
                    .pattern = "[A-Za-z][A-Za-z0-9-]*"},
                   {.name = "key_file",
                    .description =
                        "A service account's JSON key. If left out, application default credentials are used.",
                    .names_host = true},
                   {.name = "base_url",
                    .type = SettingType::url,
                    .description = "Replaces the scheme and host of the API.",
                    .defaults = {"https://bigquery.googleapis.com"}}},
      .locate =
          [](const Settings& settings) {
            return formatted("bigquery:{}.{}", setting(settings, "project"), setting(settings, "dataset"));
          },
  };
}

std::unique_ptr<Destination> make_destination(const Settings& settings, const DestinationContext& context) {
  return std::make_unique<BigQueryDestination>(settings, context);
}

}  // namespace millrace::bigquery
