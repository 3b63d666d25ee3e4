#include <algorithm>

#include "base/hashing.h"
#include "sandbox/meta/meta_sandbox.h"
#include "source_suite.h"
#include "sources/meta_ads/platform.h"

namespace millrace::testing {
namespace {

namespace meta = sandbox::meta;

constexpr const char* kAppSecret = "0a1b2c3d4e5f";

class MetaFixture final : public SourceFixture {
 public:
  explicit MetaFixture(Clock& clock) : sandbox_({.app_secret = kAppSecret}, clock) {}

  [[nodiscard]] const Platform& platform() const override { return meta_ads::platform(); }
  [[nodiscard]] Settings settings() const override {
    return {{"base_url", {sandbox_.url()}}, {"access_token", {sandbox_.token()}}, {"app_secret", {kAppSecret}}};
  }
  [[nodiscard]] std::vector<std::string> secrets() const override {
    return {sandbox_.token(), kAppSecret, hmac_sha256_hex(kAppSecret, sandbox_.token())};
  }
  [[nodiscard]] int page_size() const override { return 500; }

  [[nodiscard]] TableDefinition sample_table() const override {
    return {.report = "insights", .dimensions = {"date", "ad_id"}, .metrics = {"spend", "actions.purchase"}};
  }

  [[nodiscard]] std::optional<TableDefinition> table_with(const Field& field,
                                                          const std::string& report) const override {
    if (field.id.ends_with("_effective_status")) return std::nullopt;
    TableDefinition table{.report = report, .aggregation = Aggregation::total};
    (field.role == FieldRole::metric ? table.metrics : table.dimensions).push_back(field.id);
    if (report != "insights") return table;
    if (field.id == kDateField) table.aggregation = Aggregation::daily;
    if (field.id != "campaign_id") table.dimensions.emplace_back("campaign_id");
    if (field.id == "platform_position" || field.id == "impression_device") {
      table.dimensions.emplace_back("publisher_platform");
    }
    if (table.metrics.empty()) table.metrics = {field.id == "frequency_value" ? "reach" : "impressions"};
    return table;
  }

  [[nodiscard]] Account busy_account() const override {
    const meta::Account first = sandbox_.accounts().front();
    return {.id = first.id, .currency = first.currency};
  }

  Account add_account(int rows) override {
    const std::string id = std::to_string(++last_id_);
    sandbox_.add_uniform_account({.id = id}, rows);
    return {.id = id, .currency = "USD"};
  }

  void cause(Mishap mishap, const Account& account, int skip, int times) override {
    sandbox_.add_fault(fault_for(mishap), {.account = account.id, .skip = skip, .times = times});
  }
  void throttle(const Account& account, std::chrono::minutes length) override {
    sandbox_.add_fault(meta::Throttle{.duration = length}, {.account = account.id});
  }
  void mend() override { sandbox_.clear_faults(); }

  [[nodiscard]] int calls() const override { return static_cast<int>(sandbox_.calls()); }
  [[nodiscard]] int calls_while_blocked() const override { return sandbox_.calls_while_blocked(); }
  [[nodiscard]] int peak_in_flight() const override { return sandbox_.peak_in_flight(); }

 private:
  [[nodiscard]] meta::Fault fault_for(Mishap mishap) const {
    switch (mishap) {
      case Mishap::expired_token: return meta::ExpiredToken{};
      case Mishap::cut_body: return sandbox::CutBody{};
      case Mishap::cut_json: return sandbox::CutBody{.honest_length = true};
      case Mishap::lost_reply: return sandbox::DropConnection{};
      case Mishap::html_in_200: return sandbox::HtmlPage{};
      case Mishap::error_in_200: return meta::GraphError{.status = 200, .code = 2};
      case Mishap::no_rows_key: return sandbox::RawReply{.body = R"({"paging":{}})"};
      case Mishap::paging_loop: return meta::PagingLoop{};
      case Mishap::repeated_row: return meta::RepeatedObject{};
      case Mishap::dead_account: return meta::PermissionDenied{};
      case Mishap::echoed_secrets: break;
    }
    return meta::GraphError{.code = 190, .message = "Malformed: " + join(secrets(), " ")};
  }

  sandbox::MetaSandbox sandbox_;
  int last_id_ = 7000;
};

std::unique_ptr<SourceFixture> make_fixture(Clock& clock) {
  return std::make_unique<MetaFixture>(clock);
}

INSTANTIATE_TEST_SUITE_P(MetaAds, SourceSuite, ::testing::Values(&make_fixture));

}  // namespace
}  // namespace millrace::testing
