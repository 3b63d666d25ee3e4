#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "api/input.h"
#include "model/pass_store.h"

namespace millrace::api {

struct Call;

struct Route {
  enum class Kind : std::uint8_t {
    quick,
    slow,      // Waits for a platform or a warehouse, so it has a time limit and needs a free place.
    document,  // Its body is any JSON, which it reads itself.
    page,      // For a browser: other sites add to its query, and its refusals are pages too.
  };

  std::string_view method;
  std::string_view path;  // A segment in `{}` matches any.
  Role role;              // The least that may use it.
  Reply (*answer)(Call&);
  Kind kind = Kind::quick;
  Names parameters;  // Of its query.
  Names keys;        // Of its body.
};

// All that the server answers. Tests hold it to openapi.json.
const std::vector<Route>& routes();

}  // namespace millrace::api
