#include "api/replies.h"

#include "api/limits.h"

namespace millrace::api {

Reply json_reply(const Json& json, int status) {
  return {.status = status, .type = "application/json", .body = dump(json) + '\n'};
}

Names search_words(const Input& query) {
  Names words = split(query.text("search"), ' ');
  std::erase(words, "");
  if (words.size() > kMostSearchWords) Input::refuse("search", "at most " + count_of(kMostSearchWords, "word"));
  return words;
}

int page_size(const Input& query) {
  return query.integer("limit", {1, kLargestPage, kUsualPage});
}

std::optional<std::int64_t> page_cursor(const Input& query) {
  if (!query.has("cursor")) return std::nullopt;
  const auto cursor = parse_number<std::int64_t>(query.text("cursor"));
  if (!cursor || *cursor < 0) Input::refuse("cursor", "the `next_cursor` of the page before");
  return cursor;
}

Page::Page(const Input& query, std::size_t total)
    : total_(total),
      first_(std::min(static_cast<std::size_t>(page_cursor(query).value_or(0)), total)),
      end_(std::min(first_ + static_cast<std::size_t>(page_size(query)), total)) {}

Reply Page::reply(Json items) const {
  Json page = {{"total", total_}, {"next_cursor", end_ < total_ ? Json(std::to_string(end_)) : Json()}};
  page["items"] = std::move(items);
  return json_reply(page);
}

}  // namespace millrace::api
