#include "api/guards.h"

#include <arpa/inet.h>

#include "api/refusal.h"
#include "base/format.h"

namespace millrace::api {
namespace {

bool is_wildcard(std::string_view host) {
  return host == "0.0.0.0" || host == "::";
}

std::string in_url_form(const std::string& host) {
  return host.contains(':') ? "[" + host + "]" : to_lower(host);
}

std::string without_port(std::string_view authority) {
  const auto colon = authority.rfind(':');
  const bool has_port = colon != std::string_view::npos && parse_number<std::uint16_t>(authority.substr(colon + 1));
  return to_lower(has_port ? authority.substr(0, colon) : authority);
}

std::string host_of(std::string_view url) {
  constexpr std::string_view kSeparator = "://";
  return without_port(url.substr(url.find(kSeparator) + kSeparator.size()));
}

bool is_ip_address(const std::string& name) {
  in6_addr address{};
  if (!name.starts_with('[') || !name.ends_with(']')) return inet_pton(AF_INET, name.c_str(), &address) == 1;
  return inet_pton(AF_INET6, name.substr(1, name.size() - 2).c_str(), &address) == 1;
}

// On any port, since a tunnel or a container may change it.
bool is_local_name(const std::string& name, const std::string& host) {
  return name == "localhost" || name == "127.0.0.1" || name == "[::1]" || name == in_url_form(host) ||
         (is_wildcard(host) && is_ip_address(name));
}

// As a browser writes it.
std::string origin_of(const std::string& url) {
  const bool has_default_port = url.ends_with(url.starts_with("https:") ? ":443" : ":80");
  return to_lower(has_default_port ? url.substr(0, url.rfind(':')) : url);
}

Refusal refuse_other_site() {
  return {Reason::wrong_origin, "the request comes from another site's page",
          "behind a proxy, set `server.public_url` in millrace.yaml to the address that the browser shows"};
}

}  // namespace

std::string local_url(const std::string& host, int port) {
  return formatted("http://{}:{}", is_wildcard(host) ? "localhost" : in_url_form(host), port);
}

void check_host(const Request& request, const OwnNames& names) {
  const std::string name = without_port(request.header("host"));
  const bool is_public_name = !names.public_url.empty() && name == host_of(names.public_url);
  if (request.headers.count("host") == 1 && (is_public_name || is_local_name(name, names.host))) return;
  throw Refusal(Reason::wrong_host, "the server does not answer to that name",
                "use the address that it listens on, or set `server.public_url` in millrace.yaml");
}

void check_origin(const Request& request, const OwnNames& names) {
  const std::string_view host = request.header("host");
  for (auto [each, end] = request.headers.equal_range("origin"); each != end; ++each) {
    const std::string origin = to_lower(each->second);
    const bool is_public = !names.public_url.empty() && origin == origin_of(names.public_url);
    const bool is_direct = is_local_name(without_port(host), names.host) && origin == "http://" + to_lower(host);
    if (!is_public && !is_direct) throw refuse_other_site();
  }
}

void check_fetch_site(const Request& request) {
  const std::string_view site = request.header("sec-fetch-site");
  if (site == "cross-site" || site == "same-site") throw refuse_other_site();
}

void add_security_headers(Reply& reply, const OwnNames& names) {
  reply.headers.insert({
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'; "
       "frame-ancestors 'none'"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      // With `no-referrer`, a browser would hide the Origin of our own forms.
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"},
      {"X-Frame-Options", "DENY"},
  });
  if (names.public_url.starts_with("https:")) reply.headers.emplace("Strict-Transport-Security", "max-age=15552000");
}

}  // namespace millrace::api
