#pragma once

#include "sandbox/kit/faults.h"
#include "sandbox/kit/http_message.h"

// What the generic faults do to a reply.
namespace millrace::sandbox {

inline HttpReply reply_for(const RawReply& fault) {
  return {.status = fault.status, .headers = fault.headers, .body = make_body(fault.body)};
}

inline HttpReply reply_for(const HtmlPage& fault) {
  return {.status = fault.status,
          .headers = {{"Content-Type", "text/html; charset=utf-8"}},
          .body = make_body("<!DOCTYPE html><html><body><h1>Something went wrong</h1></body></html>")};
}

inline HttpReply reply_for(const DropConnection& /*fault*/) {
  return {.status = 0, .transmission = Transmission::none};
}

inline void spoil(HttpReply& reply, const CutBody& fault) {
  if (fault.honest_length) {
    reply.body = make_body(reply.body->substr(0, reply.body->size() / 2));
  } else {
    reply.transmission = Transmission::half;
  }
}

}  // namespace millrace::sandbox
