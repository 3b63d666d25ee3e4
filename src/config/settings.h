#pragma once

#include <vector>

#include "config/shapes.h"
#include "config/variables.h"
#include "model/settings.h"

namespace millrace::config {

// What `keys` sets, over `inherited`, over the defaults. With `variables`, `${NAME}` is expanded.
// A setting whose value is wrong or unavailable is left out.
Settings read_settings(const Keys& keys, const std::vector<SettingSpec>& specs, Settings inherited, Findings& findings,
                       const Variables* variables = nullptr);

}  // namespace millrace::config
