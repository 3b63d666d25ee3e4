#include "config/document.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <spanstream>
#include <utility>

#include "base/format.h"
#include "config/size_limits.h"
#include "config/source_text.h"

namespace millrace::config {
namespace {

using Kind = Node::Kind;

constexpr std::string_view kMergeKey = "<<";
// yaml-cpp's tags for scalars that have none of their own.
constexpr std::string_view kUnquotedTag = "?";
constexpr std::string_view kQuotedTag = "!";

// Turns parser events into nodes. yaml-cpp's own tree forgets how a null was spelled, and has no limits.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(const SourceText& source, Findings& findings) : source_(source), findings_(findings) {}

  Node take_root() { return std::exchange(root_, {}); }
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] int document_line() const { return document_line_; }
  // False if some text was surely not read as its writer meant it.
  [[nodiscard]] bool trustworthy() const { return trustworthy_; }
  // Where the innermost bracket that is still open stands, or else the last thing that was understood.
  [[nodiscard]] int unfinished_line() const {
    return !open_.empty() && open_.back().bracketed ? open_.back().node.line : line_;
  }

  void OnDocumentStart(const YAML::Mark& mark) override { document_line_ = line_ = mark.line + 1; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const bool is_key = !open_.empty() && open_.back().node.kind == Kind::map && !open_.back().key;
    finish({.line = mark.line + 1, .text = source_.null_spelling(static_cast<std::size_t>(mark.pos), is_key)}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    start(mark, tag);
    if (const auto slip = tag == kUnquotedTag ? find_typographic_slip(value, line_) : std::nullopt) distrust(*slip);
    finish({.kind = Kind::text, .line = line_, .text = value}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    line_ = mark.line + 1;
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) {
      throw Error(ErrorKind::definition, "this alias stands inside the value that it names", "write the value out");
    }
    count_all(found->second, open_.size());
    Node copy = found->second;
    copy.line = line_;
    attach(std::move(copy));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    start(mark, tag);
    open(Kind::list, anchor, style);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    start(mark, tag);
    open(Kind::map, anchor, style);
  }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    bool bracketed = false;
    std::optional<Node> key;  // Read, and waiting for its value.
    std::map<std::string, int> key_lines;
    std::vector<Node> merged;  // Maps whose entries count where this one has none of its own.
  };

  void distrust(Diagnostic reason) {
    trustworthy_ = false;
    findings_.add(std::move(reason));
  }

  void start(const YAML::Mark& mark, const std::string& tag) {
    line_ = mark.line + 1;
    if (tag.empty() || tag == kUnquotedTag || tag == kQuotedTag || tag.starts_with("tag:yaml.org,2002:")) return;
    distrust({.message = "YAML reads text that starts with `!` as a tag", .fix = "put it in quotes", .line = line_});
  }

  void open(Kind kind, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    check_depth(open_.size() + 1);
    open_.push_back(
        {.node = {.kind = kind, .line = line_}, .anchor = anchor, .bracketed = style == YAML::EmitterStyle::Flow});
  }

  void close() {
    Collection closed = std::move(open_.back());
    open_.pop_back();
    for (Node& map : closed.merged) {
      for (Node& entry : map.children) {
        if (closed.key_lines.emplace(entry.key, entry.line).second) closed.node.children.push_back(std::move(entry));
      }
    }
    finish(std::move(closed.node), closed.anchor);
  }

  void finish(Node node, YAML::anchor_t anchor) {
    count(node);
    if (anchor != YAML::NullAnchor) {
      count_all(node, open_.size());
      anchored_.emplace(anchor, node);
    }
    attach(std::move(node));
  }

  void attach(Node node) {
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    Collection& parent = open_.back();
    if (parent.node.kind == Kind::list) {
      parent.node.children.push_back(std::move(node));
    } else if (parent.key) {
      add_entry(parent, *parent.key, std::move(node));
      parent.key.reset();
    } else {
      parent.key = std::move(node);
    }
  }

  void add_entry(Collection& map, const Node& key, Node value) {
    if (key.kind == Kind::list || key.kind == Kind::map) {
      distrust(
          {.message = "a key must be plain text", .fix = "put text that holds `{` or `[` in quotes", .line = key.line});
    } else if (key.text == kMergeKey) {
      add_merged(map, key.line, std::move(value));
    } else if (const auto [first, is_new] = map.key_lines.emplace(key.text, key.line); !is_new) {
      findings_.error(key.line, formatted("{} is already set on line {}", ticked_word(key.text), first->second),
                      "remove or rename one of the two");
    } else {
      value.key = key.text;
      value.line = key.line;
      value.in_braces = map.bracketed;
      if (value.kind == Kind::list) {
        for (Node& item : value.children) item.key = excerpt(key.text);
      }
      map.node.children.push_back(std::move(value));
    }
  }

  void add_merged(Collection& map, int line, Node value) {
    for (Node& source : value.kind == Kind::list ? std::span(value.children) : std::span(&value, 1)) {
      if (source.kind == Kind::map) {
        map.merged.push_back(std::move(source));
      } else {
        distrust({.message = "`<<` can only merge keys and their values",
                  .fix = "write `<<: *name`, where `&name` marks a block of keys",
                  .line = line});
      }
    }
  }

  static void check_depth(std::size_t depth) {
    if (depth <= kDeepestNesting) return;
    throw Error(ErrorKind::definition, formatted("values are nested more than {} deep", kDeepestNesting),
                "check the brackets and the indentation");
  }

  void count(const Node& node) {
    text_bytes_ += node.key.size() + node.text.size();
    if (++values_ <= kMostValues && text_bytes_ <= kMostTextBytes) return;
    throw Error(ErrorKind::definition,
                formatted("with its aliases spelled out, the file holds more than {} values or {} bytes",
                          with_thousands(kMostValues), with_thousands(kMostTextBytes)),
                "use fewer aliases, or split the workspace");
  }

  void count_all(const Node& node, std::size_t depth) {
    check_depth(depth);
    count(node);
    for (const Node& child : node.children) count_all(child, depth + 1);
  }

  const SourceText& source_;
  Findings& findings_;
  Node root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Node> anchored_;
  std::size_t values_ = 0;
  std::size_t text_bytes_ = 0;
  int line_ = 1;
  int document_line_ = 1;
  bool trustworthy_ = true;
};

std::optional<Node> parse_only_document(std::string_view text, TreeBuilder& builder, Findings& findings) {
  std::ispanstream input(text);
  YAML::Parser parser(input);
  parser.HandleNextDocument(builder);
  Node root = builder.take_root();
  // A last `---` with nothing after it does no harm.
  if (parser.HandleNextDocument(builder) && (builder.take_root().kind != Kind::nothing || parser)) {
    if (!builder.trustworthy()) return std::nullopt;
    findings.error(builder.document_line(), "a second YAML document starts here",
                   "remove any `---`, and start every top-level key at the left edge");
    return std::nullopt;
  }
  return builder.trustworthy() ? std::optional(std::move(root)) : std::nullopt;
}

}  // namespace

std::optional<Node> parse_document(std::string_view bytes, Findings& findings) {
  if (bytes.size() > kLargestFile) {
    findings.error(0, formatted("the file is larger than {} bytes", with_thousands(kLargestFile)),
                   "share tables through table groups, or split the workspace");
    return std::nullopt;
  }
  const SourceText source(bytes);
  if (const auto fault = source.find_bad_character()) {
    findings.add(*fault);
    return std::nullopt;
  }
  TreeBuilder builder(source, findings);
  try {
    return parse_only_document(source.for_parser(), builder, findings);
  } catch (const YAML::Exception& error) {
    if (builder.trustworthy()) findings.add(source.explain(error.msg, builder.unfinished_line(), error.mark.line + 1));
  } catch (const Error& error) {
    findings.error(builder.line(), error.what(), error.fix());
  }
  return std::nullopt;
}

}  // namespace millrace::config
