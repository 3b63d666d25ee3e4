#include "sources/kit/row_decoder.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <utility>

#include "base/decimal.h"
#include "base/error.h"
#include "base/format.h"
#include "sources/kit/json_access.h"

namespace millrace::kit {
namespace {

namespace dom = simdjson::dom;

struct Node;

// Nodes by key. A table, indexed by a key's length and ends, says where to start looking, so that most lookups compare
// one key or none.
class Branches {
 public:
  [[nodiscard]] bool empty() const { return nodes_.empty(); }
  Node& get_or_add(const std::string& key);
  [[nodiscard]] const Node* find(std::string_view key) const;

 private:
  static std::uint8_t slot_of(std::string_view key) {
    return key.empty() ? 0 : static_cast<std::uint8_t>((key.size() * 37) + (key.front() * 5UL) + key.back());
  }

  std::vector<Node> nodes_;
  std::array<std::optional<std::uint16_t>, 256> first_in_slot_;
};

// The columns' paths, merged into a tree that mirrors a row.
struct Node {
  std::string key;
  std::vector<std::size_t> columns;  // Those that take this very value.
  Branches members;                  // If it is an object.
  std::string tag_key;               // If it is a list of entries.
  Branches entries;                  // By tag; the empty tag stands for all.
};

Node& Branches::get_or_add(const std::string& key) {
  if (const auto found = std::ranges::find(nodes_, key, &Node::key); found != nodes_.end()) return *found;
  if (auto& first = first_in_slot_[slot_of(key)]; !first) first = nodes_.size();
  return nodes_.emplace_back(key);
}

inline const Node* Branches::find(std::string_view key) const {
  const auto first = first_in_slot_[slot_of(key)];
  if (!first) return nullptr;
  const auto found = std::ranges::find(nodes_.begin() + *first, nodes_.end(), key, &Node::key);
  return found == nodes_.end() ? nullptr : &*found;
}

[[noreturn]] void refuse(std::string_view name, std::string_view expected) {
  throw Error(ErrorKind::bad_data,
              formatted("{} in the reply is not {}", name.empty() ? "a row" : formatted("`{}`", name), expected),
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
    for (const auto& key : column.path) node = &node->members.get_or_add(key);
    if (!column.pick) return *node;
    node->tag_key = column.pick->tag_key;
    return node->entries.get_or_add(column.pick->tag).members.get_or_add(column.pick->member);
  }

  void read_members(const Node& node, dom::element value) {
    dom::object object;
    if (value.get(object) != simdjson::SUCCESS) refuse(node.key, "an object");
    for (const auto [key, inner] : object) {
      const Node* member = node.members.find(key);
      if (member == nullptr || inner.is_null()) continue;
      for (const std::size_t column : member->columns) take(column, inner);
      if (!member->members.empty()) read_members(*member, inner);
      if (!member->entries.empty()) read_entries(*member, inner);
    }
  }

  void read_entries(const Node& node, dom::element value) {
    dom::array list;
    if (value.get(list) != simdjson::SUCCESS) refuse(node.key, "a list");
    const Node* all = node.entries.find("");
    for (const dom::element entry : list) {
      std::string_view tag;
      if (entry[node.tag_key].get(tag) != simdjson::SUCCESS) refuse(node.key, "a list of named entries");
      if (const Node* tagged = node.entries.find(tag); tagged != all && tagged != nullptr) read_members(*tagged, entry);
      if (all != nullptr) read_members(*all, entry);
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
    return value.is_string() ? value.get_string().value_unsafe() : spell_out(index, value);
  }

  [[gnu::noinline]] std::string_view spell_out(std::size_t index, dom::element value) {
    switch (value.type()) {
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
