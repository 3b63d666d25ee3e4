#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/http/message.h"

// The few pages that people see without logging in.
namespace millrace::api {

std::string html_escaped(std::string_view text);

// The title and the paragraphs are text. Only `html` is taken as it is.
Reply page(std::string_view title, const std::vector<std::string>& paragraphs, std::string_view html = {});

}  // namespace millrace::api
