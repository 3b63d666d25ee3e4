#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "sandbox/kit/http_message.h"
#include "sandbox/meta/faults.h"

namespace millrace::sandbox::meta {

// Ends the handling of a request with a Graph error.
class Refusal : public std::runtime_error {
 public:
  explicit Refusal(GraphError error) : std::runtime_error(error.message), error_(std::move(error)) {}

  [[nodiscard]] const GraphError& error() const { return error_; }

 private:
  GraphError error_;
};

HttpReply reply_for(const GraphError& error);

// Code 100, with Meta's "(#100) " before the message.
GraphError invalid_parameter(std::string_view message, int subcode = 0);
GraphError unknown_insights_field(std::string_view name);
GraphError unknown_field(std::string_view name, std::string_view node_type);
GraphError unknown_object(const Request& request, std::string_view id);
GraphError expired_token();
GraphError too_much_data();

}  // namespace millrace::sandbox::meta
