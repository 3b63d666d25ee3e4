#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/filter.h"
#include "sources/meta_ads/level.h"

namespace millrace::meta_ads {

// Meta's name for the operator, or nothing if it has none for text.
std::string_view operator_name(FilterOp op);

// The `filtering` parameter of an insights request.
class Filtering {
 public:
  explicit Filtering(const std::vector<Filter>& pushed);

  // Meta leaves out archived and deleted objects unless their statuses are asked for. An earlier choice stays.
  void include_all(Level level);
  void keep_only(Level level, const std::vector<std::string>& ids);

  // Whether the filters contradict each other. Meta would refuse the empty list that says so.
  [[nodiscard]] bool keeps_nothing() const;
  // Empty if nothing is filtered.
  [[nodiscard]] std::string to_json() const;

 private:
  void keep_only(const std::string& field, const std::vector<std::string>& values);

  // Meta does not say what two `IN` lists on one field mean, so they are merged here.
  std::map<std::string, std::vector<std::string>> allowed_;
  std::vector<std::string> other_clauses_;
};

}  // namespace millrace::meta_ads
