#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/source.h"
#include "sources/kit/json.h"

namespace millrace::kit {

// Picks a member from the entries of a list such as [{"action_type": "lead", "value": "2"}].
struct EntryPick {
  std::string tag_key;  // The same for all columns of one list.
  std::string tag;      // Empty to take every entry.
  std::string member;
  bool adds_up = false;  // Otherwise several entries give NULL.
};

// Where a cell is found in a row.
struct Column {
  std::string name;               // For messages.
  std::vector<std::string> path;  // Keys, from the row inwards. With none, the cell is always `absent`.
  std::optional<EntryPick> pick;  // If the path leads to a list of entries.
  std::optional<std::string> absent;
  int shift = 0;  // The value is multiplied by 10^shift: -2 turns cents into units.
};

// Turns JSON rows into cells in one pass over each, with no allocation for text or numbers. For one thread.
class RowDecoder {
 public:
  explicit RowDecoder(std::vector<Column> columns);
  RowDecoder(const RowDecoder&) = delete;
  RowDecoder& operator=(const RowDecoder&) = delete;
  ~RowDecoder();

  // One cell per column, valid until the next call and while the row is. An object or a list comes as JSON text.
  // Throws Error(bad_data) if the row has another shape than the columns expect.
  std::span<const Cell> decode(Json row);

  // The columns that were left NULL in some row because several entries could not be added up.
  [[nodiscard]] std::vector<std::string> ambiguous_columns() const;

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace millrace::kit
