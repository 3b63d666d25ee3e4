#include "base/format.h"

namespace millrace {

std::string formatted_with(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

}  // namespace millrace
