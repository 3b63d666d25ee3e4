#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "config/table.h"
#include "model/definitions.h"

namespace millrace::config {

// A transfer's `table_prefix`, in lower case. Empty after a mistake.
std::optional<std::string> read_table_prefix(const Node* node, Findings& findings);

// Whether a table may be called so. `line` is where to say why not.
bool check_table_name(const std::string& name, int line, Findings& findings);

// Text that is equal for destinations that are known to be the same schema of the same warehouse.
std::string place_of(const DestinationDefinition& destination);

// The tables and views that the transfers read so far would create.
class WarehouseNames {
 public:
  // Reports a name that is taken, unless by a table that this one may share. `table` is as its group defines it.
  void add(const DestinationDefinition& destination, const TransferDefinition& transfer, const Table& table,
           const TransferTable& loaded, Findings& findings);

 private:
  struct Use {
    std::string transfer;
    std::string table;  // Differs from the name that is used if that is its view.
    const Platform* platform = nullptr;
    TableDefinition definition;
    Mode mode = Mode::incremental;
  };

  static std::optional<Diagnostic> find_conflict(const std::string& name, const Use& first, const Use& second);

  std::map<std::pair<std::string, std::string>, Use> uses_;  // By place and name.
};

}  // namespace millrace::config
