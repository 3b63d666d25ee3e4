#include "sandbox/meta/graph/refusal.h"

#include "base/format.h"
#include "base/text.h"
#include "sandbox/kit/json_text.h"

namespace millrace::sandbox::meta {

HttpReply reply_for(const GraphError& error) {
  const bool is_missing_object = error.code == 100 && error.subcode == 33;
  auto body = formatted(R"({{"error":{{"message":{},"type":"{}","code":{},)", json_string(error.message),
                        is_missing_object ? "GraphMethodException" : "OAuthException", error.code);
  if (error.subcode != 0) body += formatted(R"("error_subcode":{},)", error.subcode);
  body += formatted(R"("is_transient":{},"fbtrace_id":"AsandboxTrace"}}}})", error.is_transient);
  return {.status = error.status, .body = make_body(std::move(body))};
}

GraphError invalid_parameter(std::string_view message, int subcode) {
  return {.code = 100, .subcode = subcode, .message = formatted("(#100) {}", message)};
}

GraphError unknown_insights_field(std::string_view name) {
  return invalid_parameter(formatted("{} is not valid for fields param", name));
}

GraphError unknown_field(std::string_view name, std::string_view node_type) {
  return invalid_parameter(formatted("Tried accessing nonexisting field ({}) on node type ({})", name, node_type));
}

GraphError unknown_object(const Request& request, std::string_view id) {
  return {.code = 100,
          .subcode = 33,
          .message = formatted("Unsupported {} request. Object with ID '{}' does not exist, cannot be loaded due to "
                               "missing permissions, or does not support this operation",
                               to_lower(request.method), id)};
}

GraphError expired_token() {
  return {.code = 190, .subcode = 463, .message = "Error validating access token: Session has expired"};
}

GraphError too_much_data() {
  return {.status = 500,
          .code = 1,
          .message = "Please reduce the amount of data you're asking for, then retry your request"};
}

}  // namespace millrace::sandbox::meta
