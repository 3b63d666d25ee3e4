#pragma once

#include <simdjson.h>

#include <bit>

#include "sources/kit/json.h"

namespace millrace::kit {

// Between Json and simdjson, for the kit's own use.
struct JsonAccess {
  static Json wrap(simdjson::dom::element element) {
    Json json;
    if (!element.is_null()) json.element_ = std::bit_cast<decltype(json.element_)>(element);
    return json;
  }

  static Json wrap(const simdjson::simdjson_result<simdjson::dom::element>& result) {
    return result.error() == simdjson::SUCCESS ? wrap(result.value_unsafe()) : Json();
  }

  // The value must be there.
  static simdjson::dom::element unwrap(Json json) { return std::bit_cast<simdjson::dom::element>(json.element_); }
};

}  // namespace millrace::kit
