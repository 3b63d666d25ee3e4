#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "app/connections.h"

// Signing in with OAuth. Each step may be taken by another process than the one before.
namespace millrace::app {

inline constexpr std::string_view kCallbackPath = "/oauth/callback";
inline constexpr std::string_view kLinkPath = "/connect/";  // The link's token follows.
inline constexpr std::chrono::minutes kAuthorisationLife{15};
inline constexpr Days kUsualLinkLife{7};
inline constexpr Days kLongestLinkLife{30};

struct Authorisation {
  std::string url;  // Where the browser goes.
  std::string state;
  Instant expires_at;
};

// The parameters with which the platform sends the browser back. Those that are missing are empty.
struct Callback {
  std::string state;
  std::string code;
  std::string error;
  std::string error_description;
};

struct AuthorisationEnd {
  // Plain text, and all that the browser may be shown: its user may be a stranger to the workspace.
  std::string for_browser;
  std::string connection;              // Empty if the state is unknown, used or expired.
  std::optional<Connected> connected;  // Either this is set,
  std::optional<Diagnostic> failure;   // or this. It is for the operator.
};

// `redirect_uri` is the `public_url`, or a loopback address, and then kCallbackPath. Sends nothing. Throws Error.
Authorisation begin_authorisation(Workspace& workspace, const std::string& connection, const std::string& redirect_uri);

// Exchanges the code, and goes on as `store_token` does. A state works once. Failures are returned, not thrown.
AuthorisationEnd finish_authorisation(Workspace& workspace, const Callback& callback, const std::stop_token& stop);

// For whoever began it. Nothing while it is unfinished; throws the Error that it failed with.
std::optional<Connected> outcome_of(Workspace& workspace, const Authorisation& authorisation);

// The redirect URI at the `public_url`, if there is one; otherwise that of a port of this machine.
std::optional<std::string> public_redirect_uri(const Workspace& workspace);
std::string loopback_redirect_uri(const Workspace& workspace, const std::string& connection, int port);

// ---- Links, with which somebody who has no login authorises one connection

struct ClientLink {
  std::string url;  // Only its hash is kept, so it cannot be shown again.
  Instant expires_at;
};

// All that the link's holder may learn.
struct LinkOffer {
  std::string platform_name;
  Instant expires_at;
};

// It replaces the connection's earlier link. Throws Error(definition) without a `public_url` or an OAuth app.
ClientLink create_link(Workspace& workspace, const std::string& connection, Duration life = kUsualLinkLife);

// These give nothing for a link that is unknown, used or expired, and neither uses it up: a successful
// `finish_authorisation` does. What they throw is for the operator alone.
std::optional<LinkOffer> inspect_link(Workspace& workspace, const std::string& token);
std::optional<Authorisation> redeem_link(Workspace& workspace, const std::string& token);

}  // namespace millrace::app
