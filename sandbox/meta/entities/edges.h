#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sandbox/meta/graph/page.h"
#include "sandbox/meta/world/world.h"

// The bodies of replies about anything but insights. What Meta would refuse throws Refusal.
namespace millrace::sandbox::meta {

bool is_entity_edge(std::string_view edge);

std::string read_user(const Request& request);
std::string read_account(const Request& request, const AdAccount& account);
std::string list_accounts(const Request& request, const std::vector<Snapshot>& accounts, Page& page);
// The edge is the request's `level`.
std::string list_entities(const Request& request, const AdAccount& account, Page& page);

}  // namespace millrace::sandbox::meta
