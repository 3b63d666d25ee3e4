#pragma once

#include <string>
#include <vector>

#include "model/json.h"
#include "wire.h"

// Holds replies to the OpenAPI document.
namespace millrace::testing {

using Faults = std::vector<std::string>;

const Json& openapi();

// Follows a `$ref`, if it is one.
const Json& resolved(const Json& node);

// Knows the part of JSON Schema that the document uses; any other keyword is a fault. It is stricter in one way: a key
// that the schema does not name is a fault too, unless `additionalProperties` allows it.
Faults faults_against(const Json& schema, const Json& value, const std::string& place = "body");

// A request for no documented operation must have been refused with a problem.
Faults faults_of_reply(const std::string& method, const std::string& target, const RawAnswer& answer);

}  // namespace millrace::testing
