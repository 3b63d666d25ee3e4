#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/shapes.h"
#include "model/platform.h"

namespace millrace::config {

// The fields of one report.
struct Catalogue {
  const Platform& platform;
  std::string report;

  // The field that `node` names. With a role, it must have that role.
  std::optional<Field> read_field(const Node& node, std::optional<FieldRole> role, Findings& findings) const;
};

}  // namespace millrace::config
