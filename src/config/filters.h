#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/catalogue.h"
#include "model/filter.h"

namespace millrace::config {

// Where each field and option of a table is written.
using Lines = std::map<std::string, int>;

// The filters that have no mistake. Adds their fields to `lines`.
std::vector<Filter> read_filters(const Node& node, const Catalogue& catalogue, Lines& lines, Findings& findings);

// Drops each filter that tests only fields that the overrides test, then adds the overrides.
void override_filters(std::vector<Filter>& filters, const std::vector<Filter>& overrides);

}  // namespace millrace::config
