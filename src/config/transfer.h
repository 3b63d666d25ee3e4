#pragma once

#include <optional>
#include <vector>

#include "config/section.h"
#include "config/table_group.h"
#include "config/transfer_table.h"
#include "config/warehouse_names.h"

namespace millrace::config {

// What a transfer can refer to.
struct Sections {
  Section<ConnectionDefinition> connections;
  Section<DestinationDefinition> destinations;
  Section<TableGroup> groups;
};

// Reads the transfers of one file, and checks each against those before it.
class TransferReader {
 public:
  TransferReader(const Sections& sections, Findings& findings) : sections_(sections), findings_(findings) {}

  // Throws Error(definition) when the transfers have too many tables between them.
  TransferDefinition read(const Node& entry);

 private:
  const Platform* read_connections(const Keys& keys, TransferDefinition& transfer);
  const DestinationDefinition* read_destination(const Keys& keys);
  Schedule read_schedule(const Node* node);
  const TableGroup* read_group(const Node& node, const Platform* platform);
  std::vector<const Node*> match_overrides(const Node* node, const TableGroup& group);
  void read_tables(const Keys& keys, const TableGroup* group, const DestinationDefinition* destination,
                   TransferDefinition& transfer);

  const Sections& sections_;
  Findings& findings_;
  WarehouseNames names_;
  TableBudget budget_;
};

}  // namespace millrace::config
