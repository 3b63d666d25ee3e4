#include "app/connection_views.h"

namespace millrace::app {

Json view(const CredentialStatus& status) {
  return {{"connection", status.connection},
          {"platform", status.platform},
          {"origin", status.origin},
          {"health", status.health},
          {"can_sign_in", status.can_sign_in},
          {"renews_itself", status.renews_itself},
          {"connected_at", text_or_null(status.connected_at)},
          {"expires_at", text_or_null(status.expires_at)},
          {"scopes", status.scopes},
          {"problem", status.problem ? Json(*status.problem) : Json()}};
}

Json view(const Connected& connected) {
  return {{"credentials", view(connected.status)},
          {"accounts", connected.accounts},
          {"resumed", connected.resumed},
          {"warnings", connected.warnings}};
}

Json view(const ClientLink& link) {
  return {{"url", link.url}, {"expires_at", to_text(link.expires_at)}};
}

}  // namespace millrace::app
