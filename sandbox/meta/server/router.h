#pragma once

#include <memory>
#include <string>

#include "sandbox/kit/http_message.h"
#include "sandbox/kit/reply_cache.h"
#include "sandbox/meta/insights/jobs.h"
#include "sandbox/meta/world/world.h"

namespace millrace::sandbox::meta {

// Finds what a request is about, and answers it. Thread-safe.
class Router {
 public:
  Router(const MetaOptions& options, World& world, Faults& faults)
      : options_(options), world_(world), faults_(faults) {}

  // The entry for the log. It refuses nothing.
  Request classify(HttpRequest http, Instant now);
  // Throws Refusal.
  Body answer(const Request& request);

 private:
  void classify_target(Request& request, const std::string& node, const std::string& edge);
  Body answer_about_account(const Request& request, const std::string& node);
  Body direct_insights(const Request& request, const Report& report, std::uint64_t version);
  std::string start_job(const Request& request, Report report);
  std::string answer_about_job(const Request& request, const std::string& id);
  std::string entities(const Request& request, const AdAccount& account);

  const MetaOptions& options_;
  World& world_;
  Faults& faults_;
  Jobs jobs_;
  ReplyCache cache_;
};

}  // namespace millrace::sandbox::meta
