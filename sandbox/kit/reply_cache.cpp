#include "sandbox/kit/reply_cache.h"

#include <utility>

namespace millrace::sandbox {

Body ReplyCache::find_or_make(const std::string& key, const std::function<std::string()>& make) {
  std::unique_lock lock(mutex_);
  if (const auto found = bodies_.find(key); found != bodies_.end()) return found->second;
  lock.unlock();

  auto text = make();
  text.shrink_to_fit();
  auto body = make_body(std::move(text));

  lock.lock();
  if (bytes_ > kMaxBytes) {
    bodies_.clear();
    bytes_ = 0;
  }
  if (bodies_.emplace(key, body).second) bytes_ += key.size() + body->size();
  return body;
}

}  // namespace millrace::sandbox
