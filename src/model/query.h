#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/field.h"
#include "model/filter.h"
#include "model/period.h"
#include "model/settings.h"

namespace millrace {

struct ChunkSize {
  int months = 12;
  int accounts = 25;
};

// A table definition as its platform resolved it: all that a source needs to read it, and the engine to plan it.
struct Query {
  std::string report;
  // The table's fields in column order, with any that an option adds.
  std::vector<Field> fields;
  // Fetched only so that local filters can test them. A source's rows hold `fields`, then these.
  std::vector<Field> filter_fields;
  Aggregation aggregation = Aggregation::daily;
  std::vector<Filter> pushed_filters;  // The source applies these.
  std::vector<Filter> local_filters;   // The engine applies these.
  Settings options;

  // False for a list of objects as they are now, which is read with no range of days.
  bool takes_days = true;
  // How far back the platform serves every one of the fields, counted as `history: N months` is.
  int retention_months = 0;
  ChunkSize chunk_size;

  // Whether each row belongs to one day or period.
  [[nodiscard]] bool dated() const { return takes_days && aggregation != Aggregation::total; }
};

}  // namespace millrace
