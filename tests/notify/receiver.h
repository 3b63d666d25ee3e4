#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "sandbox/kit/loopback_server.h"

namespace millrace::testing {

// A webhook on loopback. Its refusals repeat its path, as some servers' do.
class Receiver {
 public:
  [[nodiscard]] std::string url() const { return server_.url() + "/hooks/s3cr3t"; }

  // Those since the last call.
  std::vector<sandbox::HttpRequest> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(requests_, {});
  }

  std::atomic<int> status = 200;

 private:
  sandbox::HttpReply answer(sandbox::HttpRequest request) {
    const std::scoped_lock lock(mutex_);
    requests_.push_back(std::move(request));
    return {
        .status = status, .headers = {{"Location", "/elsewhere"}}, .body = sandbox::make_body(requests_.back().path)};
  }

  std::mutex mutex_;
  std::vector<sandbox::HttpRequest> requests_;
  sandbox::LoopbackServer server_{0, [this](sandbox::HttpRequest request) { return answer(std::move(request)); }};
};

}  // namespace millrace::testing
