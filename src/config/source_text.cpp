#include "config/source_text.h"

#include <re2/re2.h>
#include <utf8proc.h>
#include <yaml-cpp/exceptions.h>

#include <algorithm>
#include <array>

#include "base/format.h"

namespace millrace::config {
namespace {

constexpr std::string_view kLittleEndianMark = "\xFF\xFE";
constexpr std::string_view kBigEndianMark = "\xFE\xFF";
constexpr std::string_view kByteOrderMark = "\uFEFF";
constexpr std::array<std::string_view, 6> kOddSpaces{"\u00A0", "\u2009", "\u202F", "\u3000", "\u200B", kByteOrderMark};
constexpr std::array<std::string_view, 5> kCurlyQuotes{"“", "”", "„", "‘", "’"};

// Something on a line that would explain a syntax error there.
struct Symptom {
  const char* pattern;
  const char* cause;
  const char* fix;
};

constexpr std::array kSymptoms{
    Symptom{"^```", "this line is a Markdown code fence", "remove it, and the one at the end"},
    Symptom{R"(^ *\t)", "this line is indented with a tab", "indent with spaces"},
    Symptom{R"(^[^#]*[\[{,]([^"'#]*\s)?[^\s"'#]*\$\{\w*\})", "`${...}` needs quotes inside `{...}` or `[...]`",
            R"(write it as "${NAME}")"},
    Symptom{R"(^[^#"']*[\s\[{,]("[^"]*|'[^']*)$)", "a quote is never closed", "add the closing quote"},
    Symptom{R"(^\s*[A-Za-z_]+:[^\s/])", "there is no space after the colon", "write `key: value`"},
    Symptom{R"(^\s*[A-Za-z_]+\s*=)", "a key is followed by `=`", "write `key: value`"},
};

// yaml-cpp's complaints, in words that say what to do.
struct Complaint {
  std::string_view original;
  const char* cause;
  const char* fix;
  bool noticed_late = false;  // The mistake is where the unfinished thing began.
};

const auto& complaints() {
  namespace said = YAML::ErrorMsg;
  constexpr auto kBackslashFix = "put text that holds a backslash in 'single quotes'";
  constexpr auto kIndentFix = "line it up with the keys beside it, and put text that holds `: ` in quotes";
  static const std::array known{
      Complaint{said::EOF_IN_SCALAR, "a quote is never closed", "add the closing quote", true},
      Complaint{said::END_OF_MAP_FLOW, "a `{` is not closed where it should be",
                "add the missing `}` or comma, and put text that holds brackets in quotes", true},
      Complaint{said::END_OF_SEQ_FLOW, "a `[` is not closed where it should be",
                "add the missing `]` or comma, and put text that holds brackets in quotes", true},
      Complaint{said::FLOW_END, "the brackets do not match", "close each `[` with `]` and each `{` with `}`"},
      Complaint{said::INVALID_ESCAPE, "a backslash in double quotes starts an escape", kBackslashFix},
      Complaint{said::INVALID_HEX, "a backslash in double quotes starts an escape", kBackslashFix},
      Complaint{said::UNKNOWN_ANCHOR, "text that starts with `*` is an alias, and no anchor above has its name",
                "put the text in quotes, or mark an earlier value with `&name`"},
      Complaint{said::MAP_VALUE, "a key cannot start here", kIndentFix},
      Complaint{said::END_OF_MAP, "this does not fit the keys above it", kIndentFix},
  };
  return known;
}

std::optional<Diagnostic> find_symptom(std::string_view line, int number) {
  if (auto slip = find_typographic_slip(line.substr(0, line.find_first_of("#\"'")), number)) return slip;
  for (const auto& symptom : kSymptoms) {
    if (RE2::PartialMatch(line, symptom.pattern)) {
      return Diagnostic{.message = symptom.cause, .fix = symptom.fix, .line = number};
    }
  }
  return std::nullopt;
}

}  // namespace

SourceText::SourceText(std::string_view bytes)
    : bytes_(bytes), is_utf16_(bytes.starts_with(kLittleEndianMark) || bytes.starts_with(kBigEndianMark)) {
  // The parser overlooks an unclosed quote if a line break ends the file, so a comment or the last word does instead.
  if (is_utf16_) {
    bytes_ += bytes.starts_with(kLittleEndianMark) ? std::string_view("\n\0#\0", 4) : std::string_view("\0\n\0#", 4);
    return;
  }
  bytes_.erase(bytes_.find_last_not_of(" \t\r\n") + 1);
  // Its positions do not count the mark, its lines do not count a lone CR, and it takes a blank line's tab for
  // indentation.
  if (bytes_.starts_with(kByteOrderMark)) bytes_.erase(0, kByteOrderMark.size());
  if (bytes_.contains('\r')) RE2::GlobalReplace(&bytes_, "\r\n?", "\n");
  if (bytes_.contains('\t')) RE2::GlobalReplace(&bytes_, "(?m)^[ \t]+$", "");
}

std::optional<Diagnostic> SourceText::find_bad_character() const {
  int line = 1;
  for (std::string_view rest = text(); !rest.empty();) {
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()), std::ssize(rest), &code);
    if (size < 0) return Diagnostic{.message = "this line is not UTF-8", .fix = "save the file as UTF-8", .line = line};
    if (code < ' ' && code != '\n' && code != '\t') {
      return Diagnostic{.message = formatted("this line holds the control character U+{:04X}", code),
                        .fix = "remove it, and save the file as UTF-8",
                        .line = line};
    }
    if (code == '\n') ++line;
    rest.remove_prefix(static_cast<std::size_t>(size));
  }
  return std::nullopt;
}

std::string SourceText::null_spelling(std::size_t position, bool is_key) const {
  // A value that was left out has the position of whatever comes next, which may be a key such as `null_rows`.
  static const RE2 as_value(R"((?:&\S+\s+)?(~|null|Null|NULL)[ \t]*(?:[\n,\]}#]|$))");
  static const RE2 as_key(R"((~|null|Null|NULL))");
  std::string_view rest = text().substr(std::min(position, text().size()));
  std::string spelling;
  RE2::Consume(&rest, is_key ? as_key : as_value, &spelling);
  return spelling;
}

Diagnostic SourceText::explain(std::string_view complaint, int first_line, int last_line) const {
  constexpr int kLinesSearched = 100;
  const auto lines = split(text(), '\n');
  const int end = std::min({last_line, first_line + kLinesSearched, static_cast<int>(lines.size())});
  for (int number = first_line; number <= end; ++number) {
    if (auto symptom = find_symptom(lines[static_cast<std::size_t>(number - 1)], number)) return *symptom;
  }
  for (const auto& known : complaints()) {
    if (!complaint.starts_with(known.original)) continue;
    return {.message = known.cause, .fix = known.fix, .line = known.noticed_late ? first_line : last_line};
  }
  // What follows a colon in the complaint comes from the file.
  return {.message = "this is not valid YAML: " + printable(complaint.substr(0, complaint.find(':'))),
          .fix = "check the indentation, and put text that starts with punctuation in quotes",
          .line = last_line};
}

std::optional<Diagnostic> find_typographic_slip(std::string_view unquoted, int line) {
  if (std::ranges::any_of(kOddSpaces, [&](std::string_view space) { return unquoted.contains(space); })) {
    return Diagnostic{.message = "this line holds a non-breaking or invisible space",
                      .fix = "type an ordinary space instead, or put the text in quotes if it belongs there",
                      .line = line};
  }
  const auto opens_a_value = [&](std::string_view quote) {
    const auto at = unquoted.find(quote);
    return at == 0 || (at != std::string_view::npos && trim(unquoted.substr(0, at)).ends_with(':'));
  };
  if (std::ranges::any_of(kCurlyQuotes, opens_a_value)) {
    return Diagnostic{.message = "this line has curly quotes, which YAML takes as part of the text",
                      .fix = R"(use "straight quotes")",
                      .line = line};
  }
  return std::nullopt;
}

}  // namespace millrace::config
