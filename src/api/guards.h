#pragma once

#include <string>

#include "api/http/message.h"

// What keeps another site's pages from using the server through a browser. They throw Refusal.
namespace millrace::api {

struct OwnNames {
  std::string host;        // As given to `--host`.
  std::string public_url;  // Empty if there is none.
};

// "http://127.0.0.1:8700": where this machine reaches a server that listens there.
std::string local_url(const std::string& host, int port);

// A name that is not ours may have been pointed here by its owner, to get around the browser's rules.
void check_host(const Request& request, const OwnNames& names);
void check_origin(const Request& request, const OwnNames& names);
// For a request that a cookie vouches for. Browsers send that from other ports and sibling domains too.
void check_fetch_site(const Request& request);

void add_security_headers(Reply& reply, const OwnNames& names);

}  // namespace millrace::api
