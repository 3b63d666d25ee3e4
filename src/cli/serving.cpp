#include "cli/serving.h"

#include <malloc.h>

#include <latch>

#include "app/new_workspace.h"
#include "app/pass_view.h"
#include "base/format.h"
#include "cli/json_output.h"
#include "cli/table.h"
#include "cli/terminal.h"

namespace millrace::cli {
namespace {

// A mistake in the file must not keep anyone from revoking a token, but a wrong folder must not pass unnoticed.
app::Workspace& any_workspace(Session& session) {
  return std::filesystem::exists(session.folder() / app::kDefinitionsFile) ? session.unchecked_workspace()
                                                                           : session.workspace();
}

app::Passes open_passes(Session& session) {
  return {any_workspace(session).own_folder(), session.clock()};
}

void print_setup_link(const std::string& link) {
  std::cout << formatted("To set the password, open this link. It works once, within an hour.\n  {}\n", link);
}

// On standard output, apart from the log.
void print_start(const Session& session, const api::Server& server) {
  const std::string& link = server.setup_link();
  if (session.wants_json()) {
    std::cout << dump({{"url", server.url()}, {"setup_link", link.empty() ? Json() : Json(link)}}) << '\n';
  } else {
    std::cout << formatted("Millrace is serving at {}\n", server.url());
    if (!link.empty()) print_setup_link(link);
  }
  std::cout.flush();
}

}  // namespace

Exit serve(Session& session, const api::Address& address) {
  // Trimming never reaches the end of a further arena, so each would keep up to this much. One arena for all would make
  // requests wait for the lock behind a run's threads, which have a low priority.
  mallopt(M_TRIM_THRESHOLD, 128 << 10);
  const auto stop = stop_on_interrupt();
  app::write_blank_if_new(session.folder());
  const api::Server server(session.folder(), app::real_services(session.folder(), session.clock(), {}), address,
                           [](const std::string& line) { std::cerr << line; });
  print_start(session, server);
  std::latch stopped(1);
  const std::stop_callback on_stop(stop, [&] { stopped.count_down(); });
  stopped.wait();
  return Exit::success;
}

Exit reset_password(Session& session) {
  const std::string link = api::reset_password(any_workspace(session));
  if (session.wants_json()) {
    print_json({{"setup_link", link}});
  } else {
    std::cout << "The password is forgotten and all sessions have ended. API tokens still work.\n";
    print_setup_link(link);
  }
  return Exit::success;
}

Exit create_token(Session& session, const std::string& name, bool admin) {
  const app::IssuedPass token = open_passes(session).create_token(name, admin ? Role::admin : Role::read);
  if (session.wants_json()) {
    print_json(app::view(token));
  } else {
    std::cerr << formatted("This {} token has the id {}. It will not be shown again.\n", admin ? "admin" : "read-only",
                           token.pass.id);
    std::cout << token.secret << '\n';
  }
  return Exit::success;
}

Exit list_tokens(Session& session) {
  Json list = Json::array();
  std::vector<ResultRow> rows;
  for (const Pass& token : open_passes(session).tokens()) {
    list.push_back(app::view(token));
    rows.push_back({token.id, token.name, std::string(name_of(token.role)), to_text(token.created_at)});
  }
  if (session.wants_json()) {
    print_json(list);
  } else {
    print_table(std::cout, {{"id"}, {"name"}, {"role"}, {"created"}}, rows);
  }
  return Exit::success;
}

Exit revoke_token(Session& session, const std::string& id) {
  open_passes(session).revoke_token(id);
  if (session.wants_json()) {
    print_json({{"revoked", id}});
  } else {
    std::cout << formatted("Token {} is revoked.\n", id);
  }
  return Exit::success;
}

}  // namespace millrace::cli
