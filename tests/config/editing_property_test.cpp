#include <random>

#include "base/format.h"
#include "edits.h"
#include "model/json.h"

namespace millrace::testing {
namespace {

// A file as people type it: its entries, and between them the bytes that no edit may touch.
struct Piece {
  std::string name;  // Empty for what is no entry.
  std::string text;
};

class Typist {
 public:
  explicit Typist(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string one_of(const Texts& choices) { return choices[below(choices.size())]; }

  std::string awkward_text() {
    const Texts scraps{"no", "null", "~",  "007",    "1e5",    " ",      "\n",   "\r\n",   "\t",  "#",
                       ": ", "'",    "\"", "\\",     ",",      "[",      "}",    "&a",     "*a",  "!x",
                       "|",  ">",    "- ", "---",    "? ",     "é",      "😀",   "\u00A0", "$",   "%",
                       "@x", "`",    "“",  "\u2028", "\u0085", "\uFEFF", "\x01", "\x7F",   "word"};
    std::string text = one_of(scraps);
    while (below(3) != 0) text += one_of(scraps);
    return text;
  }

  Json transfer(const std::string& prefix) {
    Json json{{"connection", "c"}, {"table_prefix", prefix}};
    if (below(2) == 0) json["schedule"] = one_of({"hourly", "daily 07:30", "manual"});
    if (below(2) == 0) json["accounts"] = below(2) == 0 ? Json("all") : Json::array({"00123", "act_9"});
    Json filters = Json::array();
    while (below(2) == 0) filters.push_back({{"field", "campaign_name"}, {"op", "equals"}, {"value", awkward_text()}});
    if (!filters.empty()) json["tables"]["daily"]["filters"] = filters;
    return json;
  }

  std::vector<Piece> file() {
    step_ = std::string(1 + below(4), ' ');
    const bool bracketed = below(3) == 0;
    std::vector<Piece> pieces{
        {"", one_of({"", "\uFEFF"}) + one_of({"", "---\n", "# café: {\n\n"}) + "connections: {c: {platform: acme}}\n"},
        {"", one_of({"transfers", "Transfers", "'transfers' "}) + (bracketed ? ": {" : ":") + line_ending()}};
    for (std::size_t index = 0, count = 1 + below(3); index < count; ++index) {
      const std::string name = formatted("t{}", index);
      pieces.push_back({"", one_of({"", "\n", "# left edge\n", step_ + "# above: [it\n", "  \n"})});
      pieces.push_back({name, step_ + one_of({name, '"' + name + '"'}) +
                                  (bracketed || below(3) == 0 ? flow_body(name) : block_body(name))});
      const bool has_comma = bracketed && (index + 1 < count || below(2) == 0);
      pieces.back().text += (has_comma ? "," : "") + line_ending();
    }
    pieces.push_back({"", (bracketed ? step_ + "}\n" : "") +
                              one_of({"# the end\n", "server:\n" + step_ + "workers: 2\n", "\n...\n", ""})});
    const std::string line_break = one_of({"\n", "\r\n", "\r"});
    for (Piece& piece : pieces) piece.text = join(split(piece.text, '\n'), line_break);
    if (std::string& last = pieces.back().text; !last.empty() && below(2) == 0)
      last.resize(last.size() - line_break.size());
    return pieces;
  }

 private:
  std::string line_ending() { return one_of({"\n", "\n", "  \n", " # it's \"a, b}\n"}); }
  std::string quoted_text() { return one_of({"x#y", "'it''s # }'", R"("a \" ] \\")", "é 😀", "null", "!!str 5"}); }

  std::string flow_body(const std::string& name) {
    const auto comma = [&] { return one_of({", ", ",", " , ", ", # why}\n" + step_ + step_}); };
    return ": {" + one_of({"", " "}) + "connection: c" + comma() + "table_prefix: " + name + "_" +
           one_of({"", comma() + "accounts: [1, '2' ]", comma() + "exclude: ",
                   comma() + "tables: {daily: {filters: [{field: campaign_name, op: equals, value: " + quoted_text() +
                       "}]}}"}) +
           one_of({"}", " }"});
  }

  std::string block_body(const std::string& name) {
    const std::string in = step_ + step_;
    const std::string item = in + step_ + step_ + one_of({"", step_});
    const std::string text =
        one_of({quoted_text(), "|-\n" + item + "   a # b\n\n" + item + "   c: d", ">- # folded\n" + item + "   a",
                "one\n" + item + "   two", "\"one\n" + item + "   # two\""});
    const bool ends_with_comment = !text.starts_with('|') && !text.starts_with('>');
    const std::string filters = in + "tables:\n" + in + step_ + "daily:" + line_ending() + in + step_ + step_ +
                                "filters:\n" + item + "- field: campaign_name\n" + item + "  op: equals\n" + item +
                                "  value: " + text;
    return ":" + one_of({"", " &unused"}) + line_ending() + in +
           "connection:" + one_of({" c", "   'c'", "\n" + in + step_ + "c", "\n" + in + "- c"}) + line_ending() +
           one_of({"", in + "# schedule: manual\n", "\n", in + "schedule: daily 06:00\n", in + "exclude:\n"}) +
           (below(2) == 0 ? filters + "\n" : "") + in + "table_prefix: " + name + "_" +
           (ends_with_comment && below(3) == 0 ? "\n" + in + "accounts:\n" + in + "- 1\n" + in + "- 2" : "");
  }

  std::mt19937 random_;
  std::string step_;
};

std::string text_of(const std::vector<Piece>& pieces, std::size_t first, std::size_t end) {
  std::string text;
  for (; first < end; ++first) text += pieces[first].text;
  return text;
}

// Commas between bracketed entries belong to neither neighbour.
std::string without_commas(std::string text) {
  std::erase(text, ',');
  return text;
}

void expect_only_change(const std::string& before, const std::string& after, const std::string& name,
                        const Json& wanted) {
  Texts old_entries = written(before);
  Texts new_entries = written(after);
  const auto is_edited = [&](const std::string& line) { return line.starts_with("transfers/" + name + " "); };
  std::erase_if(old_entries, is_edited);
  EXPECT_EQ(std::erase_if(new_entries, is_edited), wanted.is_null() ? 0 : 1);
  EXPECT_EQ(new_entries, old_entries);
  if (!wanted.is_null()) {
    EXPECT_EQ(nlohmann::json::parse(json_of(after, "transfers/" + name)), nlohmann::json(wanted));
  }
}

void check_edits(unsigned seed) {
  Typist typist(seed);
  const std::vector<Piece> pieces = typist.file();
  const std::string yaml = text_of(pieces, 0, pieces.size());
  SCOPED_TRACE(formatted("seed {}\n{}", seed, join(split(yaml, '\r'), "\n")));
  valid(yaml);
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const std::string& name = pieces[index].name;
    if (name.empty()) continue;
    const std::string path = "transfers/" + name;
    const std::string head = text_of(pieces, 0, index);
    const std::string tail = text_of(pieces, index + 1, pieces.size());
    EXPECT_EQ(edited(yaml, path, json_of(yaml, path)), yaml);

    const Json wanted = typist.transfer(name + "_");
    const std::string changed = edited(yaml, path, wanted.dump());
    expect_only_change(yaml, changed, name, wanted);
    EXPECT_TRUE(changed.starts_with(head) && changed.ends_with(tail)) << changed;

    const std::string rest = edited(yaml, path, {});
    expect_only_change(yaml, rest, name, nullptr);
    EXPECT_TRUE(without_commas(rest).starts_with(without_commas(head)) && rest.ends_with(tail)) << rest;
  }

  const Json wanted = typist.transfer("new_");
  const std::string name = typist.one_of({"new", "no", "007", "a: b # c", "é, ]"});
  const std::string longer = edited(yaml, "transfers/" + name, wanted.dump());
  expect_only_change(yaml, longer, name, wanted);
  EXPECT_EQ(without_commas(edited(longer, "transfers/" + name, {})), without_commas(yaml));
  EXPECT_EQ(longer.contains('\r'), yaml.contains('\r'));
}

TEST(EditingProperties, AnEditChangesItsEntryAndNoOtherByte) {
  for (unsigned seed = 1; seed <= 400 && !HasFailure(); ++seed) check_edits(seed);
}

// Whatever a damaged file makes of the positions, an edit is either refused or right.
TEST(EditingProperties, ADamagedFileIsNeverEditedWrongly) {
  int accepted = 0;
  for (unsigned seed = 1; seed <= 1500 && !HasFailure(); ++seed) {
    Typist typist(seed);
    const std::vector<Piece> pieces = typist.file();
    std::string yaml = text_of(pieces, 0, pieces.size());
    yaml.replace(typist.below(yaml.size()), typist.below(4),
                 typist.one_of({"", "\n", " ", "? ", "&a ", "#", ",", "'", "\t", ": ", "- "}));
    SCOPED_TRACE(formatted("seed {}\n{}", seed, yaml));
    const Json wanted = seed % 2 == 0 ? typist.transfer("t0_") : Json();
    const auto result = edit(yaml, "transfers/t0", wanted.is_null() ? std::nullopt : std::optional(wanted.dump()));
    if (has_errors(result.diagnostics) || has_errors(read(yaml).diagnostics)) continue;
    expect_only_change(yaml, result.yaml, "t0", wanted);
    ++accepted;
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace millrace::testing
