#include "sources/kit/row_decoder.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <set>
#include <utility>

#include "base/decimal.h"
#include "base/error.h"
#include "sources/kit/json_access.h"

namespace millrace::kit {
namespace {

namespace dom = simdjson::dom;

// The columns' paths, merged into a tree that mirrors a row.
struct Node {
  std::string key;
  std::vector<std::size_t> columns;  // Those that take this very value.
  std::vector<Node> members;         // If it is an object.
  std::string tag_key;               // If it is a list of entries.
  std::vector<Node> entries;         // By tag.
};

Node& child(std::vector<Node>& nodes, const std::string& key) {
  const auto found = std::ranges::find(nodes, key, &Node::key);
  return found != nodes.end() ? *found : nodes.emplace_back(key);
}

// Most keys differ in length or in their last letter, which spares comparing them in full.
bool same_key(std::string_view wanted, std::string_view key) {
  return wanted.size() == key.size() && (key.empty() || wanted.back() == key.back()) && wanted == key;
}

[[noreturn]] void refuse(std::string_view name, std::string_view expected) {
  throw Error(ErrorKind::bad_data,
              std::format("{} in the reply is not {}", name.empty() ? "a row" : std::format("`{}`", name), expected),
              "run again; if it lasts, the platform's API has changed");
}

}  // namespace

class RowDecoder::State {
 public:
  explicit State(std::vector<Column> columns)
      : columns_(std::move(columns)), scratch_(columns_.size()), cells_(columns_.size()), found_(columns_.size()) {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      const Column& column = columns_[index];
      absent_.emplace_back(column.absent);
      if (!column.path.empty()) leaf_for(column).columns.push_back(index);
    }
  }

  std::span<const Cell> decode(Json row) {
    if (!row) refuse({}, "an object");
    std::ranges::copy(absent_, cells_.begin());
    std::ranges::fill(found_, Found::no);
    read_members(root_, JsonAccess::unwrap(row));
    return cells_;
  }

  [[nodiscard]] std::vector<std::string> ambiguous_columns() const { return {ambiguous_.begin(), ambiguous_.end()}; }

 private:
  enum class Found : std::uint8_t { no, yes };

  Node& leaf_for(const Column& column) {
    Node* node = &root_;
    for (const auto& key : column.path) node = &child(node->members, key);
    if (!column.pick) return *node;
    node->tag_key = column.pick->tag_key;
    return child(child(node->entries, column.pick->tag).members, column.pick->member);
  }

  void read_members(const Node& node, dom::element value) {
    dom::object object;
    if (value.get(object) != simdjson::SUCCESS) refuse(node.key, "an object");
    for (const auto [key, inner] : object) {
      const auto member = std::ranges::find_if(node.members, [key](const Node& it) { return same_key(it.key, key); });
      if (member == node.members.end() || inner.is_null()) continue;
      for (const std::size_t column : member->columns) take(column, inner);
      if (!member->members.empty()) read_members(*member, inner);
      if (!member->entries.empty()) read_entries(*member, inner);
    }
  }

  void read_entries(const Node& node, dom::element value) {
    dom::array list;
    if (value.get(list) != simdjson::SUCCESS) refuse(node.key, "a list");
    for (const dom::element entry : list) {
      std::string_view tag;
      if (entry[node.tag_key].get(tag) != simdjson::SUCCESS) refuse(node.key, "a list of named entries");
      for (const Node& wanted : node.entries) {
        if (wanted.key.empty() || same_key(wanted.key, tag)) read_members(wanted, entry);
      }
    }
  }

  void take(std::size_t index, dom::element value) {
    if (std::exchange(found_[index], Found::yes) == Found::yes) {
      take_another(index, value);
    } else if (columns_[index].shift == 0) {
      cells_[index] = text_of(index, value);
    } else {
      set_amount(index, amount_of(index, text_of(index, value), columns_[index].shift));
    }
  }

  void take_another(std::size_t index, dom::element value) {
    const Column& column = columns_[index];
    if (!column.pick || !column.pick->adds_up) {
      cells_[index].reset();
      ambiguous_.insert(column.name);
      return;
    }
    Decimal sum = amount_of(index, cells_[index].value_or(""), 0);
    sum += amount_of(index, text_of(index, value), column.shift);
    set_amount(index, sum);
  }

  std::string_view text_of(std::size_t index, dom::element value) {
    switch (value.type()) {
      case dom::element_type::STRING: return value.get_string().value_unsafe();
      case dom::element_type::INT64: return keep_number(index, value.get_int64().value_unsafe());
      case dom::element_type::DOUBLE: return keep_number(index, value.get_double().value_unsafe());
      default: return scratch_[index] = simdjson::minify(value);
    }
  }

  std::string_view keep_number(std::size_t index, auto number) {
    std::array<char, 32> digits{};
    return scratch_[index].assign(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  [[nodiscard]] Decimal amount_of(std::size_t index, std::string_view text, int shift) const {
    const auto amount = parse_decimal(text, shift);
    if (!amount) refuse(columns_[index].name, "a number");
    return *amount;
  }

  void set_amount(std::size_t index, Decimal amount) {
    std::array<char, Decimal::kMaxTextSize> digits{};
    cells_[index] = scratch_[index].assign(digits.data(), write_text(digits.data(), amount));
  }

  std::vector<Column> columns_;
  Node root_;
  std::vector<Cell> absent_;
  std::vector<std::string> scratch_;  // The text of cells that the document does not hold as it is.
  std::vector<Cell> cells_;
  std::vector<Found> found_;
  std::set<std::string> ambiguous_;
};

RowDecoder::RowDecoder(std::vector<Column> columns) : state_(std::make_unique<State>(std::move(columns))) {}

RowDecoder::~RowDecoder() = default;

std::span<const Cell> RowDecoder::decode(Json row) {
  return state_->decode(row);
}

std::vector<std::string> RowDecoder::ambiguous_columns() const {
  return state_->ambiguous_columns();
}

}  // namespace millrace::kit
