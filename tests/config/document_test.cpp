#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "base/format.h"
#include "fixture.h"
#include "support/temp_dir.h"

namespace millrace::testing {
namespace {

using ::testing::HasSubstr;

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int count = 0; count < times; ++count) result += text;
  return result;
}

TEST(DefinitionsFile, IsReadFromDisk) {
  const TempDir folder;
  folder.write("millrace.yaml", kExample);
  const auto reading = config::read_definitions_file(folder.path() / "millrace.yaml", context());
  EXPECT_EQ(reading.diagnostics, Diagnostics());
  EXPECT_EQ(describe(reading.definitions), describe(valid(kExample)));
}

TEST(DefinitionsFile, SaysWhyItCannotBeRead) {
  const TempDir folder;
  folder.write("large.yaml", kExample + repeated("# padding\n", 110'000));
  const auto first = [](const auto& path) { return config::read_definitions_file(path, context()).diagnostics.at(0); };
  EXPECT_THAT(first(folder.path() / "millrace.yaml").fix, HasSubstr("`millrace init`"));
  EXPECT_THAT(first(folder.path()).message, HasSubstr("is a directory"));
  EXPECT_THAT(first(folder.path() / "large.yaml").message, HasSubstr("larger than 1,048,576 bytes"));
}

TEST(DefinitionsFile, ReadsTheSameHoweverItWasSaved) {
  const std::string expected = describe(valid(kExample));
  for (const auto& saved : {replaced(kExample, "\n", "\r\n"), replaced(kExample, "\n", "\r"), "\uFEFF" + kExample,
                            replaced(kExample, "\n", " \t\n"), "---\n" + kExample + "---\n", kExample + "...\n",
                            replaced(kExample, "\n\n", "\n\t\n"), replaced(kExample, "# or", "#\u00A0“or”")}) {
    EXPECT_EQ(describe(valid(saved)), expected);
  }
}

TEST(DefinitionsFile, MayBeUtf16) {
  const auto widened = [](std::string_view ascii) {
    std::string wide = "\xFF\xFE";
    for (const char letter : ascii) wide += {letter, '\0'};
    return wide;
  };
  const std::string yaml = with_transfer("accounts: 7");
  EXPECT_EQ(describe(valid(widened(yaml))), describe(valid(yaml)));
  expect_mistake(widened("connections: \"s3cr3t\ntransfers:\n"), 1, "quote is never closed");
}

TEST(DefinitionsFile, NamesCharactersThatDoNotBelong) {
  expect_mistake(replaced(kExample, "é", "\xE9"), 21, "not UTF-8", "save the file as UTF-8");
  expect_mistake(replaced(kExample, "café", "\x04"), 21, "U+0004");
  expect_mistake(replaced(kExample, "12 months", "12\u00A0months"), 19, "non-breaking");
  expect_mistake(replaced(kExample, "    token", "\u00A0\u00A0\u00A0\u00A0token"), 4, "non-breaking");
  expect_mistake(replaced(kExample, "token: ", "token:\u00A0"), 4, "non-breaking");
  expect_mistake(replaced(kExample, "\"café brand\"", "“café brand”"), 21, "curly quotes", "straight");
  expect_mistake(replaced(kExample, "    token", "\ttoken"), 4, "tab", "spaces");
}

TEST(DefinitionsFile, KeepsOddCharactersThatAreMeant) {
  const auto table = table_of("preset: daily, filters: {field: age, op: in, value: [\"a\u00A0“b”\", men’s]}");
  EXPECT_EQ(table.query.local_filters.at(0).any.at(0).values, (Texts{"a\u00A0“b”", "men’s"}));
}

TEST(Syntax, ErrorsHaveAUsefulFixAndQuoteNothing) {
  const auto connection = [](std::string_view line) {
    return formatted("connections:\n  c:\n    platform: acme\n    {}\n    version: v3\n", line);
  };
  expect_mistake(replaced(kExample, "\"${TOKEN}\"", "${TOKEN}"), 9, "needs quotes", "\"${NAME}\"");
  expect_mistake(replaced(kExample, "actions.purchase]", "actions.purchase"), 17, "`[` is not closed");
  expect_mistake(connection("token: \"s3cr3t"), 4, "quote is never closed");
  expect_mistake(replaced(kExample, "token: ${TOKEN}", "token: \"s3cr3t"), 4, "quote is never closed");
  expect_mistake(connection("token:s3cr3t"), 4, "no space after the colon");
  expect_mistake(connection("token = s3cr3t"), 4, "`=`");
  expect_mistake(connection("token: *s3cr3t"), 4, "alias", "quotes");
  expect_mistake(connection("token: !s3cr3t"), 4, "tag", "quotes");
  expect_mistake(connection("token: \"\\s3cr3t\""), 4, "backslash", "single quotes");
  expect_mistake(connection("token: s3cr3t: x"), 4, "key cannot start here", "quotes");
  expect_mistake(connection("token: {{ s3cr3t }}"), 4, "key must be plain text");
  expect_mistake("connections: {c: {platform: acme, token:s3cr3t}}", 1, "`token:...`", "space after the colon");
  expect_mistake("connections: {c: {platform: acme, token: a,s3cr3t}}", 1, "no key of its own", "quotes");
}

TEST(Syntax, AFileIsOneDocumentOfKeys) {
  expect_mistake("connections:\n---\ntransfers:\n", 2, "second YAML document");
  expect_mistake("# nothing yet\n", 1, "defines nothing", "millrace init");
  expect_mistake("- connections\n", 1, "must hold keys");
  expect_mistake("```yaml\n" + kExample + "```\n", 1, "Markdown");
  expect_mistake(",", 1, "second YAML document");
}

TEST(Syntax, AKeyAppearsOnce) {
  expect_mistake("connections:\n  c: {platform: acme}\n  c: {platform: acme}", 3, "`c` is already set on line 2");
  expect_mistake("connections:\nConnections:", 2, "already set on line 1");
}

TEST(Syntax, AnchorsAndMergeKeysWork) {
  const auto definitions = valid(R"(
connections:
  a: &base {platform: acme, version: v5, token: &token first}
  b: &other {platform: zenith, base_url: "http://localhost"}
  c: {version: v6, <<: [*base, *other]}
  d: {platform: acme, token: *token})");
  const auto& merged = definitions.connections.at(2);
  EXPECT_EQ(merged.platform->info().id, "acme");
  EXPECT_EQ(merged.settings, (Settings{{"base_url", {"http://localhost"}}, {"token", {"first"}}, {"version", {"v6"}}}));
  EXPECT_EQ(setting(definitions.connections.at(3).settings, "token"), "first");
  expect_mistake("connections: {a: &a {platform: acme, version: 5},\n b: *a}", 1, "`version`");
  expect_mistake("connections: {<<: text}", 1, "`<<`");
}

TEST(Limits, RefuseBombsCyclesAndDeepNesting) {
  std::string bomb = "a0: &a0 [x, x]";
  std::string chain = "a0: &a0 [x]";
  for (int level = 1; level < 40; ++level) {
    bomb += formatted(", a{0}: &a{0} [*a{1}, *a{1}]", level, level - 1);
    chain += formatted(", a{0}: &a{0} [*a{1}]", level, level - 1);
  }
  expect_mistake("{" + bomb + "}", 1, "more than 200,000 values");
  expect_mistake("[&a " + repeated("x", 100'000) + repeated(", *a", 100) + "]", 1, "8,388,608 bytes");
  expect_mistake("{" + chain + "}", 1, "nested more than 32 deep");
  expect_mistake(repeated("[", 10'000) + repeated("]", 10'000), 1, "nested more than 32 deep");
  expect_mistake("connections: &a\n  c: *a", 2, "inside the value that it names");
}

TEST(Limits, StopAfterFiveHundredMistakes) {
  const auto diagnostics = read(with_transfer("accounts: [" + repeated("\n x,", 600) + "]")).diagnostics;
  EXPECT_EQ(diagnostics.size(), 501);
  EXPECT_THAT(diagnostics.at(0).message, HasSubstr("stopped after 500 mistakes"));
}

TEST(Limits, RefuseEndlessCopiesOfATable) {
  std::string accounts;
  for (int account = 0; account < 700; ++account) accounts += formatted("{}: {{options: }}, ", account);
  const std::string filter = formatted("{{field: age, op: equals, value: {}}}", repeated("x", 100'000));
  expect_mistake(with_table("preset: daily, filters: " + filter, "accounts: {" + accounts + "}"), 0, "too many tables");
}

TEST(Limits, AllowManyAccountsAndTables) {
  std::string yaml = "connections: {c: {platform: acme}}\ntable_groups:\n  g:\n    platform: acme\n    tables:\n";
  for (int table = 0; table < 200; ++table) yaml += formatted("      t{}: {{preset: campaigns}}\n", table);
  yaml += "transfers:\n  x: {connection: c, table_group: g, accounts: [";
  for (int account = 0; account < 500; ++account) yaml += formatted("act_{}, ", account);
  yaml += "]}\n";
  const auto transfer = valid(yaml).transfers.at(0);
  EXPECT_EQ(transfer.tables.size(), 200);
  EXPECT_EQ(transfer.accounts.listed.value().size(), 500);
}

std::string mangled(std::string yaml) {
  const Texts scraps{"\n", "  ", ": ", "- ", ", ", "[", "]",    "{", "}",  "\"",  "'",     "#",  "&a ", "*a",
                     "<<", "? ", "!",  "|",  "\t", "~", "null", "$", "${", "all", "\n---", "{}", "[]",  "\xFF"};
  for (int edits = *rc::gen::inRange(1, 4); edits > 0; --edits) {
    const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, yaml.size()));
    const auto rest_of_value = yaml.find_first_of(",]}\n", at) - at;
    yaml.replace(at, *rc::gen::element<std::size_t>(0, 1, 5, rest_of_value), *rc::gen::elementOf(scraps));
  }
  return yaml;
}

RC_GTEST_PROP(DefinitionsFile, WhenMangledIsWholeOrExplained, ()) {
  for (int round = 0; round < 10; ++round) {
    const auto [definitions, diagnostics] = read(mangled(kExample));
    RC_ASSERT(std::ranges::is_sorted(diagnostics, {}, &Diagnostic::line));
    for (const auto& [severity, message, fix, line, kind] : diagnostics) {
      RC_ASSERT(line > 0 && !message.empty() && !fix.empty());
      RC_ASSERT(printable(message + fix) == message + fix);
      RC_ASSERT(!(message + fix).contains(kSecret));
    }
    if (has_errors(diagnostics)) continue;
    for (const auto& transfer : definitions.transfers) {
      RC_ASSERT(find_named(definitions.connections, transfer.connections.at(0)) != nullptr);
      RC_ASSERT(find_named(definitions.destinations, transfer.destination) != nullptr);
      RC_ASSERT(!transfer.tables.empty());
    }
  }
}

}  // namespace
}  // namespace millrace::testing
