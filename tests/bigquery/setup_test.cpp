// Credentials, datasets and `millrace test`.
#include "bigquery_scene.h"
#include "destinations/bigquery/bigquery_destination.h"
#include "http/curl_transport.h"
#include "model/json.h"

namespace millrace::testing {
namespace {

class BigQuerySetup : public ::testing::Test {
 protected:
  // What `test` says, with the metadata server always at the double.
  std::string try_out(Settings changes = {}, std::map<std::string, std::string> variables = {}) {
    changes.merge(warehouse->settings());
    variables.merge(
        std::map<std::string, std::string>{{"GCE_METADATA_HOST", google().metadata_host()}, {"HOME", home.path()}});
    const auto variable = [&](const std::string& name) {
      return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
    };
    try {
      bigquery::make_destination(changes, {"prod", home.path(), clock, transport, variable, [](const std::string&) {}})
          ->test({});
      return "works";
    } catch (const Error& error) {
      return std::string(name_of(error.kind())) + ": " + error.what() + "; " + error.fix();
    }
  }

  std::string try_key(const std::string& text) {
    home.write("key.json", text);
    return try_out({{"key_file", {"key.json"}}});
  }

  sandbox::GoogleSandbox& google() { return warehouse->server.google(); }
  std::string last_grant() {
    const auto request = google().requests().back();
    return request.params.contains("grant_type") ? request.params.at("grant_type") : request.path;
  }

  FakeClock clock{"2026-03-10T06:00:00Z"};
  TempDir home;
  http::CurlTransport transport;
  std::unique_ptr<BigQueryWarehouse> warehouse = std::make_unique<BigQueryWarehouse>(clock);
};

TEST_F(BigQuerySetup, FindsCredentialsWhereGoogleDoes) {
  const Settings no_key{{"key_file", {}}};
  EXPECT_EQ(try_out(no_key), "works");
  EXPECT_THAT(last_grant(), HasSubstr("computeMetadata"));

  std::filesystem::create_directories(home.path() / ".config/gcloud");
  home.write(".config/gcloud/application_default_credentials.json", google().authorized_user_file());
  EXPECT_EQ(try_out(no_key), "works");
  EXPECT_EQ(last_grant(), "refresh_token");

  home.write("account.json", "\xEF\xBB\xBF" + google().service_account_key() + "\r\n");
  EXPECT_EQ(try_out(no_key, {{"GOOGLE_APPLICATION_CREDENTIALS", home.path() / "account.json"}}), "works");
  EXPECT_THAT(last_grant(), HasSubstr("jwt-bearer"));
  EXPECT_EQ(try_out({{"key_file", {"~/account.json"}}}), "works");
}

TEST_F(BigQuerySetup, ABadKeyIsExplainedAndNeverShown) {
  const Json good = Json::parse(google().service_account_key());
  const auto with = [&](const char* key, const char* value) {
    Json changed = good;
    changed[key] = value;
    return try_key(dump(changed));
  };
  EXPECT_THAT(try_out({{"key_file", {"nowhere.json"}}}),
              AllOf(HasSubstr("auth: cannot read"), HasSubstr("nowhere.json")));
  EXPECT_THAT(try_key("-----BEGIN"), HasSubstr("is not a JSON key"));
  EXPECT_THAT(try_key(R"({"installed": {}})"), HasSubstr("has no `type`"));
  EXPECT_THAT(with("type", "external_account"), HasSubstr("of type `external_account`"));
  EXPECT_THAT(with("private_key", "marked"), AllOf(HasSubstr("is damaged"), Not(HasSubstr("marked"))));
  EXPECT_THAT(with("token_uri", "ftp://127.0.0.1/token"), HasSubstr("`token_uri`"));
  EXPECT_THAT(try_out({{"key_file", {dump(good)}}}), AllOf(HasSubstr("not the path"), Not(HasSubstr("BEGIN"))));
  google().revoke_credentials();
  EXPECT_THAT(try_key(dump(good)), AllOf(HasSubstr("auth: "), HasSubstr("still has this key")));
  google().add_fault(sandbox::DropConnection{});
  EXPECT_THAT(try_out({{"key_file", {}}}),
              AllOf(HasSubstr("auth: there is no Google key"), HasSubstr("set `key_file`")));
}

TEST_F(BigQuerySetup, ATokenIsKeptUntilItNearlyExpiresOrIsRefused) {
  const auto tokens_after_a_query = [&] {
    warehouse->rows("SELECT 1");
    return google().requests().size();
  };
  EXPECT_EQ(tokens_after_a_query(), 1U);
  clock.advance(std::chrono::minutes(50));
  EXPECT_EQ(tokens_after_a_query(), 1U);
  clock.advance(std::chrono::minutes(8));
  EXPECT_EQ(tokens_after_a_query(), 2U);
  google().revoke_access_tokens();
  EXPECT_EQ(tokens_after_a_query(), 3U);
}

TEST_F(BigQuerySetup, AKeyThatIsReplacedInItsFileIsTakenUp) {
  warehouse->rows("SELECT 1");
  warehouse->folder.write("key.json", google().service_account_key());
  google().revoke_access_tokens();
  warehouse->rows("SELECT 1");
  EXPECT_THAT(last_grant(), HasSubstr("jwt-bearer"));
}

TEST_F(BigQuerySetup, NamesRolesThatAreNotBigQuerysOwn) {
  const auto after = [&](const std::string& message) {
    warehouse->server.add_fault(bq::ApiError{403, "accessDenied", message}, at(bq::Endpoint::insert_job));
    return try_out();
  };
  EXPECT_THAT(after("Grant the caller a role with the serviceusage.services.use permission"),
              HasSubstr("set-quota-project"));
  EXPECT_THAT(after("User has no permission to get data protected by policy tag"), HasSubstr("FineGrainedReader"));
}

TEST_F(BigQuerySetup, CreatesTheDatasetInItsLocationAndLeavesNoTable) {
  EXPECT_EQ(try_out({{"dataset", {"fresh"}}, {"location", {"europe-west1"}}}), "works");
  EXPECT_EQ(Json::parse(warehouse->server.dataset_json("fresh"))["location"], "europe-west1");
  EXPECT_THAT(warehouse->server.tables("fresh"), IsEmpty());
  EXPECT_TRUE(std::filesystem::is_empty(home.path()));
  EXPECT_THAT(try_out({{"dataset", {"lost"}}, {"location", {"europe"}}}), HasSubstr("set `location` to"));
  EXPECT_THAT(try_out({{"project", {"no-such-project"}}}), HasSubstr("has no project `no-such-project`"));
}

TEST_F(BigQuerySetup, NamesTheMissingRole) {
  for (const std::string permission : {"datasets.get", "tables.create", "tables.get", "tables.getData",
                                       "tables.updateData", "tables.update", "tables.delete", "jobs.create"}) {
    warehouse->server.revoke("bigquery." + permission);
    EXPECT_THAT(try_out(),
                AllOf(HasSubstr("permission: "),
                      HasSubstr(permission == "jobs.create" ? "roles/bigquery.jobUser" : "roles/bigquery.dataEditor")))
        << permission;
    warehouse->server.revoke("bigquery." + permission, false);
  }
  warehouse->server.revoke("bigquery.datasets.create");
  EXPECT_THAT(try_out({{"dataset", {"fresh"}}}), HasSubstr("create dataset `fresh` yourself, or grant"));
}

TEST_F(BigQuerySetup, NamesAProjectWithNoBillingAccount) {
  warehouse = std::make_unique<BigQueryWarehouse>(clock, sandbox::BigQueryOptions{.has_billing = false});
  EXPECT_THAT(try_out(), AllOf(HasSubstr("allows no DML"), HasSubstr("link a billing account")));
}

TEST(BigQueryDataset, EveryRunWarnsIfItWouldExpireOurTables) {
  BigQueryScene scene;
  scene.server().create_dataset("fleeting", "EU", R"({"defaultTableExpirationMs": "5184000000"})");
  scene.define(ads_table());
  EXPECT_THAT(scene.sync(), Not(says("deletes")));
  std::string yaml = scene.folder.read("millrace.yaml");
  scene.folder.write("millrace.yaml", yaml.replace(yaml.find("marketing"), 9, "fleeting"));
  EXPECT_THAT(scene.sync(), AllOf(succeeded(), says("dataset `fleeting` deletes each new table after 60 days")));
}

TEST(BigQueryDataset, ItsDefaultExpiryDoesNotTakeTheLedgerFromATableThatStays) {
  BigQueryScene scene;
  scene.server().create_dataset(
      "fleeting", "EU", R"({"defaultTableExpirationMs": "86400000", "defaultPartitionExpirationMs": "8640000000"})");
  scene.define(ads_table(), mode("full_append"));
  std::string yaml = scene.folder.read("millrace.yaml");
  scene.folder.write("millrace.yaml", yaml.replace(yaml.find("marketing"), 9, "fleeting"));
  scene.sync();
  scene.pass_days(2);
  EXPECT_THAT(scene.server().tables("fleeting"), ElementsAre("_millrace_ledger_ads", "ads", "ads_latest"));
  EXPECT_THAT(scene.sync(), succeeded());
}

TEST(BigQueryDataset, EveryRunWarnsOfATableThatIsSetToExpire) {
  BigQueryScene scene;
  scene.define(ads_table());
  scene.sync();
  for (const char* patch : {R"({"expirationTime": "4102444800000"})",
                            R"({"expirationTime": null, "timePartitioning": {"expirationMs": "8640000000"}})"}) {
    scene.server().patch_table(BigQueryWarehouse::kDataset, "ads", patch);
    EXPECT_THAT(scene.sync(), AllOf(succeeded(), says("`ads` or its older days are set to expire")));
  }
}

TEST(BigQueryDataset, AProjectWithNoBillingAccountStillTakesLoads) {
  BigQueryScene scene(2, 2, {.has_billing = false});
  scene.define(ads_table(), mode("full_append"));
  EXPECT_THAT(scene.sync(), AllOf(succeeded(), says("deletes each new table after 60 days")));
}

TEST(BigQueryDataset, ChangesThatItCannotMakeAreRefusedWithAFix) {
  BigQueryScene scene;
  scene.define(ads_table());
  scene.sync();
  scene.define(ads_table("10 days", "metrics: [spend], columns: {date: day}"));
  EXPECT_THAT(scene.sync(), AllOf(failed(), says("cannot rename `date`"), says("undo that change")));
  EXPECT_EQ(scene.value("SELECT count(date) FROM ads"), "40");
}

TEST(BigQueryQuery, SpellsValuesAsTheOtherWarehousesDoAndReadsEveryPage) {
  BigQueryScene scene;
  TestWarehouse& warehouse = *scene.warehouse;
  EXPECT_THAT(
      warehouse.rows("SELECT 1.0 AS f, CAST('2.50' AS NUMERIC) AS n, [1, 2] AS a, STRUCT(1 AS x, 'y' AS z) AS s"),
      ElementsAre("1 2.5 [1, 2] {x: 1, z: y}"));
  EXPECT_EQ(warehouse.rows("SELECT 1 FROM " + warehouse.series(25'000)).size(), 25'000U);
  EXPECT_THROW(warehouse.rows("SELECT 1; CREATE TABLE made AS SELECT 1 AS one"), Error);
  EXPECT_THAT(scene.tables(), IsEmpty());
}

}  // namespace
}  // namespace millrace::testing
