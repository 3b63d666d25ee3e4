#pragma once

#include <string>

#include "http/sign_in.h"

namespace millrace::meta_ads {

inline constexpr const char* kGraphUrl = "https://graph.facebook.com";

// Facebook Login. It has no refresh tokens: a token of an hour or two is swapped for one of about 60 days.
const http::SignIn& facebook_login();

// Up to the slash after the version.
std::string graph_root(const Settings& settings);

}  // namespace millrace::meta_ads
