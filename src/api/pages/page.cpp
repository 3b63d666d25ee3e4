#include "api/pages/page.h"

#include "base/format.h"

namespace millrace::api {

std::string html_escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_markup = std::string_view("&<>\"'").contains(letter);
    escaped += is_markup ? formatted("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

Reply page(std::string_view title, const std::vector<std::string>& paragraphs, std::string_view html) {
  std::string text;
  for (const auto& paragraph : paragraphs) text += formatted("<p>{}</p>\n", html_escaped(paragraph));
  return {.type = "text/html; charset=utf-8",
          .body = formatted(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0} · Millrace</title>
<link rel="stylesheet" href="/page.css">
<main>
<h1>{0}</h1>
{1}{2}</main>
</html>
)",
                            html_escaped(title), text, html)};
}

}  // namespace millrace::api
