#include <ranges>

#include "app/lookup.h"
#include "app/requests.h"
#include "app/search.h"
#include "app/views.h"
#include "cli/commands.h"
#include "cli/json_output.h"
#include "cli/messages.h"
#include "engine/preview.h"

namespace millrace::cli {
namespace {

template <typename Entry>
Exit list(const Session& session, const std::vector<Entry>& entries, const std::vector<ResultColumn>& columns,
          const auto& row_of) {
  if (session.wants_json()) {
    print_json(app::view(entries));
  } else {
    print_table(std::cout, columns, entries | std::views::transform(row_of) | std::ranges::to<std::vector>());
  }
  return Exit::success;
}

}  // namespace

Exit accounts(Session& session, const std::string& connection, const Names& words) {
  const auto found = app::search_accounts(session.workspace().source(connection).list_accounts({}), words);
  return list(session, found, {{"id"}, {"name"}, {"currency"}, {"time zone"}, {"status"}}, [](const Account& account) {
    return ResultRow{account.id, account.name, account.currency, account.timezone, account.status};
  });
}

Exit fields(Session& session, const std::string& platform, const std::string& report, const Names& words) {
  const auto found = app::search_fields(app::find_platform(platform), report, words);
  return list(session, found, {{"id"}, {"role"}, {"type"}, {"sums"}, {"reports"}, {"description"}},
              [](const Field& field) {
                const auto* sums = field.summable ? "yes" : "no";
                return ResultRow{field.id,
                                 std::string(name_of(field.role)),
                                 std::string(name_of(field.type)),
                                 field.role == FieldRole::metric ? sums : "",
                                 join(field.reports, ", "),
                                 field.description};
              });
}

Exit presets(Session& session, const std::string& platform, const Names& words) {
  const auto found = app::search_presets(app::find_platform(platform), words);
  return list(session, found, {{"name"}, {"default"}, {"description"}}, [](const Preset& preset) {
    return ResultRow{preset.name, preset.in_default_group ? "yes" : "", preset.description};
  });
}

Exit preview(Session& session, const std::string& transfer, const std::string& table, std::size_t limit) {
  app::Workspace& workspace = session.workspace();
  const auto& definition = app::look_up("transfer", workspace.definitions().transfers, transfer);
  const auto& selected = app::select_table(definition, table);
  app::require_ready(workspace.definitions(), definition);
  const auto printer = make_printer(session.wants_json() ? Format::json : Format::table, std::cout);
  const Diagnostics diagnostics = engine::preview(workspace, definition, selected, limit, *printer, {});
  printer->finish();
  print_diagnostics(std::cerr, diagnostics);
  return has_errors(diagnostics) ? Exit::failed : Exit::success;
}

Exit query(Session& session, const std::string& sql, const std::string& destination, Format format) {
  if (trim(sql).empty())
    throw Error(ErrorKind::definition, "the query is empty",
                "give one SELECT statement; `millrace status` lists the tables");
  app::Workspace& workspace = session.workspace();
  const auto printer = make_printer(session.wants_json() ? Format::json : format, std::cout);
  const std::string& name = app::select_destination(workspace.definitions(), destination).name;
  workspace.destination(name).open(Access::read, {})->query(sql, *printer);
  printer->finish();
  return Exit::success;
}

}  // namespace millrace::cli
