#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "sandbox/kit/fault_board.h"
#include "sandbox/meta/faults.h"

namespace millrace::sandbox::meta {

using Faults = FaultBoard<Fault, Request>;

// Builds one page of a list, with its cursors, its `next` link and any paging fault. Items have rising positions, not
// necessarily consecutive. A cursor holds a position, so no page has to count through those before it.
class Page {
 public:
  // Throws Refusal for a bad `limit` or `after`.
  Page(const Request& request, Faults& faults);

  // The first position that may be added.
  [[nodiscard]] std::uint64_t start() const;
  [[nodiscard]] int limit() const { return limit_; }
  // How many pages led to this one.
  [[nodiscard]] std::uint64_t number() const { return cursor_.page; }
  [[nodiscard]] bool is_faulty() const { return fault_.has_value(); }

  // If there is room for the item at `position`, the caller appends its JSON to `text()`. If not, it stops.
  bool add(std::uint64_t position);
  std::string& text() { return text_; }

  // The reply's body. `extra` is more members, each after a comma.
  std::string finish(std::string_view extra = {});

 private:
  struct Cursor {
    std::uint64_t position = 0;
    std::uint64_t page = 0;

    static Cursor parse(const std::string& text);
    [[nodiscard]] std::string text() const;
  };

  template <typename Kind>
  [[nodiscard]] bool suffers() const {
    return fault_ && std::holds_alternative<Kind>(*fault_);
  }
  [[nodiscard]] std::string link_to(const Cursor& cursor) const;

  const Request& request_;
  int limit_;
  Cursor cursor_;
  std::optional<Fault> fault_;
  std::string text_ = R"({"data":[)";
  int size_ = 0;
  std::uint64_t end_;
  bool has_more_ = false;
};

}  // namespace millrace::sandbox::meta
