#include "sandbox/meta/graph/page.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/kit/json_text.h"
#include "sandbox/kit/loopback_server.h"
#include "sandbox/meta/graph/refusal.h"

namespace millrace::sandbox::meta {
namespace {

constexpr int kDefaultLimit = 25;
constexpr int kLargestPage = 5000;  // Meta publishes no maximum, and serves fewer rows than a huge `limit` asks for.

int read_limit(const Request& request) {
  if (!request.params.contains("limit")) return kDefaultLimit;
  const auto limit = parse_number<int>(request.param("limit")).value_or(0);
  if (limit < 1) throw Refusal(invalid_parameter("Param limit must be a positive integer"));
  return limit;
}

}  // namespace

Page::Cursor Page::Cursor::parse(const std::string& text) {
  if (text.empty()) return {};
  if (const auto parts = split(text, 'Z'); parts.size() == 4) {
    const Cursor cursor{.position = parse_number<std::uint64_t>(parts[1]).value_or(0),
                        .page = parse_number<std::uint64_t>(parts[2]).value_or(0)};
    if (cursor.text() == text) return cursor;
  }
  throw Refusal(invalid_parameter("The after cursor is not valid"));
}

std::string Page::Cursor::text() const {
  return formatted("MZ{}Z{}ZD", position, page);
}

Page::Page(const Request& request, Faults& faults)
    : request_(request), limit_(read_limit(request)), cursor_(Cursor::parse(request.cursor)), end_(cursor_.position) {
  fault_ = faults.take_any(request, [&](const Fault& fault) {
    return std::holds_alternative<EmptyAnswer>(fault) || std::holds_alternative<PagingLoop>(fault) ||
           std::holds_alternative<EmptyPage>(fault) || std::holds_alternative<ForeignNextLink>(fault) ||
           (std::holds_alternative<RepeatedObject>(fault) && cursor_.position > 0);
  });
}

std::uint64_t Page::start() const {
  return cursor_.position - (suffers<RepeatedObject>() ? 1 : 0);
}

bool Page::add(std::uint64_t position) {
  if (suffers<EmptyAnswer>() || suffers<EmptyPage>()) return false;
  has_more_ = size_ == std::min(limit_, kLargestPage) + (suffers<RepeatedObject>() ? 1 : 0);
  if (has_more_) return false;
  if (size_++ > 0) text_ += ',';
  end_ = position + 1;
  return true;
}

std::string Page::link_to(const Cursor& cursor) const {
  auto params = request_.params;
  params["after"] = cursor.text();
  const auto origin =
      suffers<ForeignNextLink>() ? std::get<ForeignNextLink>(*fault_).origin : "http://" + request_.header("host");
  return formatted("{}{}?{}", origin, request_.path, to_query_string(params));
}

std::string Page::finish(std::string_view extra) {
  const bool has_next = has_more_ || suffers<EmptyPage>() || suffers<PagingLoop>();
  text_ += ']';
  if (size_ > 0 || has_next) {
    const auto after = suffers<PagingLoop>() ? cursor_ : Cursor{.position = end_, .page = cursor_.page + 1};
    text_ += formatted(R"(,"paging":{{"cursors":{{"before":"{}","after":"{}"}})", cursor_.text(), after.text());
    if (has_next) text_ += R"(,"next":)" + json_string(link_to(after));
    text_ += '}';
  }
  text_.append(extra).append(1, '}');
  return std::move(text_);
}

}  // namespace millrace::sandbox::meta
