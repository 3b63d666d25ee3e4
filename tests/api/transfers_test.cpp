#include "api/metrics.h"
#include "base/format.h"
#include "served.h"

namespace millrace::testing {
namespace {

using Transfers = Served;

std::vector<std::string> each_page(const Client& client, const std::string& target, const std::string& key) {
  std::vector<std::string> values;
  for (std::string cursor;;) {
    const Json page = client.get(target + cursor).json;
    for (const Json& item : page.at("items")) values.push_back(item.at(key));
    if (page.at("next_cursor").is_null()) return values;
    cursor = "&cursor=" + page["next_cursor"].get<std::string>();
  }
}

TEST_F(Transfers, ANewTransferIsSyncedAtOnceAndShowsInStatusRunsMetricsAndLog) {
  start_unpaused();
  const Json run = reader.last_run();
  EXPECT_EQ(run["type"], "initial");
  EXPECT_EQ(run["rows_inserted"], 10);
  const Json status = reader.get("transfers/t").json;
  EXPECT_EQ(status["next_run"], "2026-03-11T06:00:00Z");
  EXPECT_EQ(status["tables"][0]["accounts"][0]["account"], "1001");
  EXPECT_EQ(dump(reader.get("transfers/t/schedule?next=2").json), R"(["2026-03-11T06:00:00Z","2026-03-12T06:00:00Z"])");

  eventually([&] { return log().contains("run_finished"); });
  EXPECT_THAT(
      reader.get("/metrics"),
      AllOf(holds("millrace_runs_total{transfer=\"t\",status=\"success\"} 1\n"), holds("millrace_runs_queued 0\n"),
            holds("millrace_transfer_last_success_timestamp_seconds{transfer=\"t\"} 1773122400\n"),
            holds("millrace_transfer_paused{transfer=\"t\"} 0\n"), holds("# TYPE millrace_runs_total counter\n"),
            holds("millrace_http_requests_total{route=\"GET /api/v1/runs/{id}\",status=\"200\"} 1\n")));
  for (const std::string& line : split(trim(log()), '\n')) {
    const Json entry = Json::parse(line);
    EXPECT_TRUE(entry.contains("time") && entry.contains("level") && entry.contains("event")) << line;
  }
}

TEST(Metrics, LabelsStayText) {
  api::Metrics metrics;
  metrics.add({"m", "Help."}, {{"name", "a\"} 1\nb\\"}}, 2);
  EXPECT_EQ(metrics.text(), "# HELP m Help.\n# TYPE m gauge\nm{name=\"a\\\"} 1\\nb\\\\\"} 2\n");
}

TEST_F(Transfers, ListsComeInPagesThatMissAndRepeatNothing) {
  scene.define_transfers(ads_table(), {{"t", ""}, {"u", "table_prefix: u_"}, {"v", "table_prefix: v_"}});
  start();
  std::vector<std::string> ids;
  for (int count = 0; count < 3; ++count) ids.insert(ids.begin(), admin.run()["id"]);
  EXPECT_EQ(each_page(reader, "runs?limit=2", "id"), ids);
  EXPECT_THAT(each_page(reader, "runs?transfer=u", "id"), IsEmpty());
  EXPECT_THAT(each_page(reader, "runs?status=failed", "id"), IsEmpty());
  EXPECT_THAT(each_page(reader, "transfers?limit=2", "transfer"), ElementsAre("t", "u", "v"));
  EXPECT_THAT(reader.get("transfers?cursor=99"), holds(R"("items":[])"));
  EXPECT_EQ(each_page(reader, "platforms/meta_ads/fields?limit=70", "id").size(),
            app::find_platform("meta_ads").info().fields.size());
}

TEST_F(Transfers, WhatCanBePickedIsListedAndSearchable) {
  start();
  EXPECT_THAT(reader.get("platforms"), holds(R"("name":"access_token")"));
  EXPECT_THAT(reader.get("platforms/meta_ads"), holds("attribution_windows"));
  EXPECT_THAT(reader.get("platforms/meta_adz"), AllOf(has_status(404), holds("did you mean `meta_ads`?")));
  EXPECT_THAT(reader.get("platforms/meta_ads/fields?search=amount+SPENT"),
              AllOf(holds(R"("id":"spend")"), Not(holds(R"("id":"ad_id")"))));
  EXPECT_THAT(reader.get("platforms/meta_ads/presets"), holds("ad_daily"));
  EXPECT_THAT(reader.get("destination-types"), holds("warehouse.duckdb"));
  EXPECT_THAT(each_page(reader, "connections/meta/accounts?search=1001", "id"), ElementsAre("1001"));
  EXPECT_EQ(reader.get("transfers/t/tables/ads/preview?limit=3").json["rows"].size(), 3);
  EXPECT_THAT(reader.get("transfers/t/tables/none/preview"), has_status(404));
  EXPECT_THAT(admin.post("test"), AllOf(holds("1 account"), Not(holds(R"("ok":false)"))));

  scene.meta.add_fault(meta::ExpiredToken{});
  EXPECT_THAT(reader.get("connections/meta/accounts"), AllOf(refused(502, "upstream"), holds(R"("kind":"auth")")));
  EXPECT_THAT(admin.post("test", R"({"name": "meta"})"), holds(R"("ok":false)"));
}

TEST_F(Transfers, PausingHoldsTheScheduleAndResumingCatchesUp) {
  start_unpaused();
  const Json first = reader.last_run();
  EXPECT_EQ(admin.post("transfers/t/pause").json["paused"]["automatic"], false);
  EXPECT_THAT(reader.get("/metrics"), holds("millrace_transfer_paused{transfer=\"t\"} 1\n"));
  scene.pass_days(3);
  EXPECT_THAT(admin.post("transfers/t/resume"), holds(R"("paused":null)"));
  eventually([&] { return reader.last_run()["id"] != first["id"]; });
  EXPECT_THAT(reader.post("query", dump({{"sql", kCount}})), holds(R"([["13"]])"));
  EXPECT_THAT(admin.post("transfers/none/pause"), has_status(404));
}

TEST_F(Transfers, RemoveShowsWhatWouldBeLostAndWaitsToBeConfirmed) {
  scene.sync();
  scene.define(ads_table("3 days"));
  start();
  const Json losses = reader.get("transfers/t/plan?intent=remove&table=ads").json["tables"][0]["losses"];
  ASSERT_EQ(losses.size(), 1);
  EXPECT_THAT(admin.post("transfers/t/resync", R"({"remove": true})"),
              AllOf(refused(409, "unconfirmed"), holds(losses[0])));
  EXPECT_THAT(admin.post("transfers/t/resync", R"({"remove": true, "from": "2026-03-09", "confirm": true})"),
              has_status(422));
  EXPECT_EQ(reader.get("runs").json["items"].size(), 1);

  EXPECT_EQ(admin.run("resync", R"({"from": "2026-03-09"})")["rows_inserted"], 2);
  EXPECT_EQ(scene.value(kCount), "10");
  EXPECT_EQ(admin.run("resync", R"({"remove": true, "confirm": true})")["type"], "resync");
  EXPECT_EQ(scene.value(kCount), "3");
}

TEST_F(Transfers, ARunCanBeFollowedLiveAndCancelled) {
  start();
  Gate gate(scene.meta, "2026-03-10");
  const Answer queued = admin.post("transfers/t/sync");
  gate.wait_for_arrival();
  Wire events(server->port());
  events.send(reader.request("GET", queued.header("location") + "/events"));
  EXPECT_THAT(events.read_until(R"("pieces":1)"),
              AllOf(HasSubstr("event: progress\n"), HasSubstr(R"("status":"running")")));
  const Json second = admin.post("transfers/t/resync", R"({"confirm": true})").json;
  EXPECT_THAT(each_page(reader, "activity?limit=1", "status"), ElementsAre("running", "queued"));
  EXPECT_EQ(admin.post("runs/" + second["id"].get<std::string>() + "/cancel").json["cancelled"],
            Json::array({second["id"]}));

  EXPECT_EQ(admin.post("transfers/t/cancel").json["cancelled"], Json::array({queued.json["id"]}));
  const auto lines = split(events.answer().body, '\n');
  const auto end = std::ranges::find(lines, "event: end");
  ASSERT_NE(end, lines.end());
  const Json last = Json::parse(end[1].substr(std::string_view("data: ").size()));
  EXPECT_EQ(last["status"], "cancelled");
  EXPECT_THAT(faults_against(openapi()["components"]["schemas"]["RunProgress"], last), IsEmpty());
  EXPECT_THAT(reader.get("runs/none/events"), has_status(404));
}

TEST_F(Transfers, ATakenPortOrASecondServerIsRefusedAndHarmsNothing) {
  start();
  const auto attempt = [&](const TempDir& folder, int port) {
    try {
      const api::Server second(folder.path(), app::real_services(folder.path(), scene.clock, {}), {.port = port},
                               [](const auto&) {});
    } catch (const Error& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  const TempDir other;
  other.write("millrace.yaml", "connections: {meta: {platform: meta_ads}}");
  EXPECT_THAT(attempt(other, server->port()), HasSubstr(formatted("port {}: it is taken", server->port())));
  EXPECT_THAT(attempt(scene.folder, 0), HasSubstr("another `millrace serve` is running"));
  EXPECT_TRUE(passes().find(Pass::Kind::setup, setup_secret()));
  EXPECT_THAT(stranger.get("/healthz"), has_status(200));
}

}  // namespace
}  // namespace millrace::testing
