#include "base/format.h"
#include "edits.h"

namespace millrace::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string kConnection = "connections: {c: {platform: acme}}\n";
constexpr auto kTransfer = R"({"connection":"c"})";

TEST(Editing, ReadsEntriesAsWritten) {
  EXPECT_THAT(written("connections:\n  c: {platform: ACME, token: \"${TOKEN}\"}\n"
                      "Transfers:\n  x: {connection: c, accounts: [00123], tables: {daily: }}\nserver: {workers: 2}"),
              ElementsAre(R"(connections/c {"platform":"ACME","token":"${TOKEN}"})",
                          R"(transfers/x {"connection":"c","accounts":["00123"],"tables":{"daily":null}})",
                          R"(server/ {"workers":"2"})"));
}

TEST(Editing, ChangesOnlyTheValueThatDiffers) {
  const auto expect = [](const std::string& path, auto old_json, auto new_json, auto old_yaml, auto new_yaml) {
    EXPECT_EQ(edited(kExample, path, replaced(json_of(kExample, path), old_json, new_json)),
              replaced(kExample, old_yaml, new_yaml));
  };
  const std::string group = "table_groups/performance";
  expect(group, R"("daily")", R"("weekly")", "aggregation: daily", "aggregation: weekly");
  expect(group, R"(,"actions.purchase"])", R"(,"actions.purchase","reach"])", "actions.purchase]",
         "actions.purchase, reach]");
  expect(group, "café brand", "a: b # c", "café brand", "a: b # c");
  expect(group, R"("history":"12 months",)", "", "        history: 12 months\n", "");
  expect("destinations/local", "America/New_York", "UTC", "America/New_York", "UTC");
  expect("destinations/local", R"("path":"warehouse.db",)", "", "path: warehouse.db, ", "");
  expect("transfers/ads_to_local", R"("refresh_window":"30")", R"("refresh_window":31,"history":"3 months")",
         "30\n        accounts:\n          202: {options: {page_size: 10}}\n",
         "31\n        accounts:\n          202: {options: {page_size: 10}}\n        history: 3 months\n");
}

TEST(Editing, AddsAnEntryInTheStyleOfTheFile) {
  EXPECT_EQ(edited("connections:\r\n    c:\r\n        platform: acme\r\n        # token: x\r\n# End", "connections/d",
                   R"({"platform":"acme"})"),
            "connections:\r\n    c:\r\n        platform: acme\r\n        # token: x\r\n    d:\r\n        platform: "
            "acme\r\n# End");
  EXPECT_EQ(edited(kConnection, "connections/d", R"({"platform":"acme"})"),
            "connections: {c: {platform: acme}, d: {platform: acme}}\n");
  EXPECT_EQ(edited("connections: {\n  c: {platform: acme}  # Ours\n}\n", "connections/d", R"({"platform":"acme"})"),
            "connections: {\n  c: {platform: acme},  # Ours\n  d: {platform: acme}\n}\n");
}

TEST(Editing, AddsTheFirstEntryOfASection) {
  const std::string entry = "\n  x:\n    connection: c\n";
  EXPECT_EQ(edited(kConnection, "transfers/x", kTransfer), kConnection + "\ntransfers:" + entry);
  for (const std::string empty : {"", " {}", " ~", " null"}) {
    EXPECT_EQ(edited(kConnection + "transfers:" + empty + " # None\n", "transfers/x", kTransfer),
              kConnection + "transfers: # None" + entry);
  }
  EXPECT_EQ(edited("# Empty\n", "server", R"({"workers":2})"), "# Empty\nserver:\n  workers: 2\n");
  EXPECT_EQ(edited("", "server", R"({"workers":2})"), "server:\n  workers: 2\n");
}

TEST(Editing, DeletesAnEntryAndNoCommentAroundIt) {
  const std::string head = kConnection + "transfers:\n  # Above\n";
  EXPECT_EQ(edited(head + "  x:\n    connection: c  # Its own\n  # Below\n", "transfers/x", {}), head + "  # Below\n");
  EXPECT_EQ(edited(kConnection + "transfers: {x: {connection: c}}", "transfers/x", {}), kConnection + "transfers: {}");
  EXPECT_EQ(edited("server:\n  workers: 2\n" + kConnection, "server", {}), kConnection);
  EXPECT_EQ(name_of(edit(kConnection, "transfers/x", {}).outcome), "not_found");
}

TEST(Editing, ValidatesTheWholeResult) {
  EXPECT_THAT(refusal(kExample, "connections/ads", {}), HasSubstr("unknown connection `ads`"));
  EXPECT_THAT(refusal(kConnection, "transfers/x", R"({"connection":"c","shedule":"hourly","accounts":"x"})"),
              AllOf(HasSubstr("did you mean `schedule`"), HasSubstr("`x`")));
  EXPECT_THAT(refusal(kConnection + "transfers: {", "transfers/x", kTransfer), HasSubstr("not closed"));
  EXPECT_EQ(edited(kConnection + "transfers: {x: {connection: d}}", "transfers/x", kTransfer),
            kConnection + "transfers: {x: {connection: c}}");
}

TEST(Editing, RefusesWhatIsNoEntry) {
  const auto said = [](const std::string& json) { return refusal(kConnection, "connections/d", json); };
  EXPECT_THAT(said(R"({"token":"s3cr3t)"), HasSubstr("not JSON"));
  EXPECT_THAT(said(""), HasSubstr("not JSON"));
  EXPECT_THAT(said("{\"token\":\"\xFF\"}"), HasSubstr("not JSON"));
  EXPECT_THAT(said("[]"), HasSubstr("not a JSON object"));
  EXPECT_THAT(said(R"({"a":1,"a":2})"), HasSubstr("`a` is set twice"));
  EXPECT_THAT(said(R"({"a":[null]})"), HasSubstr("a list holds null"));
  EXPECT_THAT(said(R"({"<<":{}})"), HasSubstr("merge"));
  EXPECT_THAT(said(std::string(100'000, '[')), HasSubstr("nested more than 32 deep"));
  EXPECT_THAT(said(std::string(2'000'000, ' ')), HasSubstr("larger than"));
  EXPECT_THAT(refusal(kConnection, "transfers/a\nb", kTransfer), HasSubstr("cannot be a name"));
  EXPECT_THAT(refusal(std::string("\xFF\xFE#\0", 4), "transfers/x", kTransfer), HasSubstr("as UTF-8"));
}

TEST(Editing, KeepsTextAsText) {
  const std::string yaml = edited(with_table("preset: daily"), "transfers/x", R"({"connection":"c","table_group":"g",
      "accounts":[120200000000000011120200000000000011,"00123"],"tables":{"t":{"filters":[{"field":"campaign_name","op":"in",
      "value":["no","null","~",1.10,"a\nb: c"," #x","*a","é\u00a0\u0085😀"]}]}}})");
  const TransferDefinition transfer = valid(yaml).transfers.at(0);
  EXPECT_THAT(transfer.accounts.listed.value(), ElementsAre("120200000000000011120200000000000011", "00123"));
  EXPECT_THAT(transfer.tables.at(0).query.local_filters.at(0).any.at(0).values,
              ElementsAre("no", "null", "~", "1.10", "a\nb: c", " #x", "*a", "é\u00a0\u0085😀"));
  EXPECT_THAT(yaml, AllOf(HasSubstr(R"("no")"), HasSubstr(R"("00123")")));
  EXPECT_THAT(json_of(with_table("preset: daily, filters: [{field: campaign_name, op: equals, value: null}]"),
                      "table_groups/g"),
              HasSubstr(R"("value":"null")"));
}

const std::string kAnchored = R"(connections:
  a: &shared
    platform: acme
    version: v3
  b:
    <<: *shared
  c: *shared
)";

TEST(Editing, WritesOutAnAliasThatChanges) {
  EXPECT_EQ(json_of(kAnchored, "connections/b"), R"({"platform":"acme","version":"v3"})");
  const auto v4 = R"({"platform":"acme","version":"v4"})";
  EXPECT_EQ(edited(kAnchored, "connections/b", v4),
            replaced(kAnchored, "<<: *shared\n", "<<: *shared\n    version: v4\n"));
  EXPECT_EQ(edited(kAnchored, "connections/b", R"({"platform":"acme"})"),
            replaced(kAnchored, "<<: *shared", "platform: acme"));
  EXPECT_EQ(edited(kAnchored, "connections/c", v4),
            replaced(kAnchored, "c: *shared", "c:\n    platform: acme\n    version: v4"));
  EXPECT_EQ(edited("connections:\n  a: {platform: acme, token: &v v3, version: *v}", "connections/a",
                   R"({"platform":"acme","token":"x","version":"v3"})"),
            "connections:\n  a: {platform: acme, token: x, version: v3}");
}

TEST(Editing, RefusesToChangeOthersThroughAnAnchor) {
  EXPECT_THAT(refusal(kAnchored, "connections/a", R"({"platform":"acme","version":"v4"})"), HasSubstr("YAML anchor"));
  EXPECT_THAT(refusal(kAnchored, "connections/a", {}), HasSubstr("YAML anchor"));
  // Without its anchor, the alias would fall back on the earlier one of that name.
  EXPECT_THAT(
      refusal("connections:\n  a: &x {platform: acme}\n  b: &x {platform: zenith}\n  c: *x\n", "connections/b", {}),
      HasSubstr("YAML anchor"));
}

TEST(EditingSecrets, AreHiddenAndKept) {
  for (const std::string secret : {"s3cr3t", "'s3cr3t'", "s3cr3t${ZONE}", "$${s3cr3t}"}) {
    const std::string yaml = "connections:\n  c:\n    platform: acme\n    Token: " + secret + "\n";
    EXPECT_EQ(json_of(yaml, "connections/c"), R"x({"platform":"acme","Token":"(hidden)"})x");
    EXPECT_EQ(edited(yaml, "connections/c", R"x({"platform":"acme","Token":"(hidden)","version":"v3"})x"),
              yaml + "    version: v3\n");
    EXPECT_THAT(refusal(yaml, "connections/c", R"x({"platform":"acme","version":"(hidden)"})x"),
                HasSubstr("no secret was there"));
    EXPECT_THAT(refusal(yaml, "connections/d", R"x({"platform":"acme","Token":"(hidden)"})x"),
                HasSubstr("no secret was there"));
  }
}

TEST(EditingSecrets, AreHiddenWhereverAMistakePutsThem) {
  for (const std::string yaml : {
           "connections: {c: {platform: acme, tokn: s3cr3t}}",
           "connections: {c: {platform: acmee, token: s3cr3t}}",
           "connections: {c: {platform: acme, token:s3cr3t}}",
           "connections: {c: {platform: acme, token: ab,s3cr3t}}",
           "connections: {c: {platform: acme, token: [s3cr3t]}}",
           "connections: {c: {platform: acme, base_url: 'https://me:s3cr3t@example.com'}}",
           "connections:\n  c:\n  platform: acme\n  token: s3cr3t",
           "connections:\n  c:\n    token:s3cr3t",
           "connections:\n  c:\n    platform: acme\n      token:s3cr3t",
           "connections:\n  c:\n    platform: acme\n    version:\n      token: s3cr3t",
           "destinations: {d: {type: cloud, project: p, key_file: '{\"private_key\": \"s3cr3t\"}'}}",
           "transfers: {x: {token: s3cr3t}}",
           "transfers:\n  notifications:\n    slack: {type: webhook, url: 'https://example.com/s3cr3t'}",
           "notifications: {n: {type: webhook, url: 'https://example.com/s3cr3t', signing_secret: s3cr3t}}",
           "notifications: {n: {type: smtp, host: h, password: s3cr3t}}",
       }) {
    const auto shown = config::read_written(yaml, context());
    EXPECT_FALSE(shown.entries.empty()) << yaml;
    EXPECT_THAT(join(written(yaml), "\n") + ::testing::PrintToString(shown.diagnostics), Not(HasSubstr(kSecret)))
        << yaml;
  }
}

TEST(EditingSecrets, NoVariableIsAcceptedInANewPlace) {
  const std::string yaml = "connections:\n  c: {platform: acme, token: '${TOKEN}'}\n";
  for (const std::string keys :
       {R"("token":"${REGION}")", R"("token":"${TOKEN}x")", R"("token":"\u0024\u007bREGION}")",
        R"("token":"$${REGION}")", R"("version":"${TOKEN}")", R"("version":["${TOKEN}"])", R"("${TOKEN}":"x")"}) {
    EXPECT_THAT(refusal(yaml, "connections/c", R"({"platform":"acme",)" + keys + "}"), HasSubstr("not there before"))
        << keys;
  }
  EXPECT_THAT(refusal(yaml, "connections/d", json_of(yaml, "connections/c")), HasSubstr("not there before"));
  EXPECT_THAT(refusal(yaml, "server", R"({"public_url":"https://${TOKEN}.example.com"})"),
              HasSubstr("not there before"));
  // What would be an escape in YAML is only ever written as text.
  const std::string escaped = edited(yaml, "connections/c", R"({"platform":"acme","token":"\\x24{REGION}"})");
  EXPECT_EQ(setting(valid(escaped).connections.at(0).settings, "token"), "\\x24{REGION}");
  EXPECT_THAT(edited(yaml, "connections/c", R"({"platform":"acme","token":"${TOKEN}","version":"v3"})"),
              HasSubstr("'${TOKEN}', version: v3"));
}

struct Move {
  std::string path;
  std::string old_json;
  std::string new_json;
};

TEST(EditingSecrets, CannotBeAimedAtAnotherHost) {
  const std::vector<Move> moves{
      {"connections/c", "one.example", "two.example"},
      {"connections/c", R"("base_url":"https://one.example")", R"("BASE_URL":"https://two.example")"},
      {"connections/c", R"(,"base_url":"https://one.example")", ""},
      {"connections/c", "acme", "zenith"},
      {"connections/plain", R"("acme")", R"("acme","base_url":"https://two.example")"},
      {"destinations/d", R"x("url":"(hidden)")x", R"("url":"cloud://two.example")"},
      {"notifications/hook", R"x("url":"(hidden)")x", R"("url":"https://two.example/x")"},
      {"notifications/mail", R"("localhost")", R"("two.example")"},
      {"notifications/mail", R"("localhost")", R"("localhost","port":2525)"},
      {"notifications/mail", R"("localhost")", R"("localhost","security":"none")"},
      {"notifications/mail", R"("localhost")", R"("localhost","ca_file":"mine.pem")"},
  };
  for (const std::string secret : {"s3cr3t", "'${TOKEN}'"}) {
    const std::string yaml = formatted(R"(
connections:
  c: {{platform: acme, token: {0}, base_url: "https://one.example"}}
  plain: {{platform: acme, token: {0}}}
destinations:
  d: {{type: cloud, project: p, password: {0}, url: "cloud://one.example"}}
notifications:
  hook: {{type: webhook, url: "https://one.example/x", signing_secret: {0}}}
  mail: {{type: smtp, host: localhost, username: me, password: {0}, from: a@b.c, to: a@b.c}}
)",
                                       secret);
    for (const auto& [path, old_json, new_json] : moves) {
      const std::string moved = replaced(json_of(yaml, path), old_json, new_json);
      EXPECT_THAT(refusal(yaml, path, moved), HasSubstr("it would go to another host")) << moved;
      EXPECT_THAT(edited(yaml, path, replaced(moved, secret == kSecret ? "(hidden)" : "${TOKEN}", "fresh")),
                  HasSubstr("fresh"));
    }
  }
}

TEST(EditingSecrets, StoredCredentialsPinAConnection) {
  EXPECT_THAT(refusal(kConnection, "connections/c", R"({"platform":"acme","base_url":"https://two.example"})", true),
              HasSubstr("stored credentials"));
  EXPECT_EQ(name_of(edit(kConnection, "connections/c", R"({"platform":"acme","version":"v3"})", true).outcome),
            "replaced");
}

TEST(EditingSecrets, AWarehouseCannotBeGivenAnAddressOrAKeyFile) {
  const std::string yaml = "destinations: {d: {type: cloud, project: p, key_file: key.json}}";
  for (const std::string key : {R"("base_url":"https://two.example")", R"("key_file":"other.json")"}) {
    for (const std::string path : {"destinations/d", "destinations/new"}) {
      EXPECT_THAT(refusal(yaml, path, R"({"type":"cloud","project":"q",)" + key + "}"),
                  HasSubstr("where this machine's keys go"));
    }
  }
  EXPECT_EQ(edited(yaml, "destinations/d", R"({"type":"cloud","project":"q","key_file":"key.json"})"),
            replaced(yaml, "project: p", "project: q"));
}

TEST(EditingSecrets, NoMessageShowsAVariablesValue) {
  const std::string yaml = R"(
connections: {c: {platform: acme, version: "${TOKEN}", base_url: "${TOKEN}"}}
destinations: {d: {type: cloud, project: p, region: "${TOKEN}", timezone: "${TOKEN}"}}
notifications:
  m: {type: smtp, host: "${TOKEN}/", port: "${TOKEN}", security: "${TOKEN}", from: "${TOKEN}", to: "${TOKEN}"}
  h: {type: webhook, url: "${TOKEN}"}
server: {public_url: "${TOKEN}", workers: "${TOKEN}", keep_runs: {days: "${TOKEN}"}}
)";
  EXPECT_EQ(edit(yaml, "connections/c", json_of(yaml, "connections/c")).diagnostics.size(), 13);
  refusal(yaml, "connections/c", json_of(yaml, "connections/c"));
}

}  // namespace
}  // namespace millrace::testing
