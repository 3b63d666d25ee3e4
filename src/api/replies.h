#pragma once

#include <span>
#include <vector>

#include "api/input.h"
#include "api/refusal.h"
#include "model/json.h"

namespace millrace::api {

inline constexpr int kOk = 200;
inline constexpr int kCreated = 201;
inline constexpr int kAccepted = 202;
inline constexpr int kNoContent = 204;
inline constexpr int kSeeOther = 303;

Reply json_reply(const Json& json, int status = kOk);

// The words of a list's `search`.
Names search_words(const Input& query);

int page_size(const Input& query);
std::optional<std::int64_t> page_cursor(const Input& query);

// The part of a list that `limit` and `cursor` ask for.
class Page {
 public:
  Page(const Input& query, std::size_t total);

  template <typename Entry>
  [[nodiscard]] std::span<const Entry> of(const std::vector<Entry>& entries) const {
    return std::span(entries).subspan(first_, end_ - first_);
  }
  [[nodiscard]] Reply reply(Json items) const;

 private:
  std::size_t total_;
  std::size_t first_;
  std::size_t end_;
};

template <typename Entry>
Reply paged(const Input& query, const std::vector<Entry>& entries, const auto& view) {
  const Page page(query, entries.size());
  Json items = Json::array();
  for (const Entry& entry : page.of(entries)) items.push_back(view(entry));
  return page.reply(std::move(items));
}

}  // namespace millrace::api
