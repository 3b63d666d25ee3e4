#pragma once

#include "app/passes.h"
#include "model/json.h"

namespace millrace::app {

inline Json view(const Pass& pass) {
  return {{"id", pass.id},
          {"kind", pass.kind},
          {"name", pass.name},
          {"role", pass.role},
          {"created_at", to_text(pass.created_at)},
          {"expires_at", text_or_null(pass.expires_at)}};
}

inline Json view(const IssuedPass& issued) {
  Json json = view(issued.pass);
  json["token"] = issued.secret;
  return json;
}

}  // namespace millrace::app
