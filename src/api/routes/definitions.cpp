#include "api/replies.h"
#include "api/routes/answers.h"
#include "app/connections.h"
#include "app/editing.h"
#include "app/lookup.h"
#include "app/notifications.h"
#include "app/views.h"

namespace millrace::api {
namespace {

using Outcome = EditResult::Outcome;

[[noreturn]] void refuse_absent_entry() {
  throw Refusal(Reason::not_found, "millrace.yaml has no such entry", "see /api/v1/definitions");
}

// The one entry of `server` has a path with no names in it.
Edit named_entry(const Call& call) {
  if (call.names.empty()) return {.section = FileSection::server};
  const auto section = parse_keyword<FileSection>(call.names.front());
  if (!section || section == FileSection::server) refuse_absent_entry();
  return {.section = *section, .name = call.names.back()};
}

Json entry_view(const WrittenEntry& entry) {
  return {{"section", entry.section}, {"name", entry.name}, {"value", Json::parse(entry.json)}};
}

Reply tagged(Reply reply, const std::string& revision) {
  reply.headers.emplace("ETag", '"' + revision + '"');
  return reply;
}

// A proxy that compresses a reply marks its tag as weak.
std::string expected_revision(const Request& request) {
  std::string_view tag = request.header("if-match");
  if (tag.empty()) {
    throw Refusal(Reason::revision_needed, "the edit does not say what it is based on",
                  "send the ETag of /api/v1/definitions as If-Match");
  }
  if (tag.starts_with("W/")) tag.remove_prefix(2);
  return std::string(tag.size() > 1 && tag.starts_with('"') && tag.ends_with('"') ? tag.substr(1, tag.size() - 2)
                                                                                  : tag);
}

// A file that is not YAML has no entries, which is not the same as an empty one.
WrittenDefinitions read_entries(Call& call) {
  WrittenDefinitions written = app::read_written_definitions(call.workspace);
  if (!written.entries.empty() || !has_errors(written.diagnostics)) return written;
  throw Refusal(Reason::conflict, "millrace.yaml cannot be read", "mend it in an editor", written.diagnostics);
}

void require_accepted(const EditResult& result) {
  if (result.outcome == Outcome::not_found) refuse_absent_entry();
  if (result.outcome == Outcome::stale) {
    throw Refusal(Reason::stale, "millrace.yaml has changed since it was read", "read it again, and redo the edit");
  }
  if (result.outcome != Outcome::refused) return;
  throw Refusal(Reason::invalid, "the edit was refused, and nothing was changed", "see the diagnostics",
                result.diagnostics);
}

Reply carry_out(Call& call, Edit edit) {
  edit.dry_run = call.query.flag("dry_run");
  edit.revision = expected_revision(call.request);
  const EditResult result = app::edit_definitions(call.workspace, edit);
  require_accepted(result);
  if (!edit.dry_run) {
    call.server.scheduler.reload();
    if (!edit.json && edit.section == FileSection::connections) app::disconnect(call.workspace, edit.name);
  }
  const Json json = {{"outcome", result.outcome}, {"dry_run", edit.dry_run}, {"diagnostics", result.diagnostics}};
  const bool created = result.outcome == Outcome::created && !edit.dry_run;
  return tagged(json_reply(json, created ? kCreated : kOk), result.revision);
}

}  // namespace

Reply validate(Call& call) {
  app::Workspace as_it_is_now(call.workspace.folder(), call.workspace.services());
  const Diagnostics diagnostics = app::validate(as_it_is_now);
  return json_reply({{"valid", !has_errors(diagnostics)}, {"diagnostics", diagnostics}});
}

Reply try_out(Call& call) {
  const auto checks = app::try_out(call.workspace, call.body.text("name"), call.stop);
  throw_if_stopped(call.stop);
  return json_reply(app::view(checks));
}

Reply test_notification(Call& call) {
  const std::string& channel = call.names.front();
  or_not_found([&] { app::look_up("notification channel", call.workspace.definitions().notifications, channel); });
  return json_reply({{"message", app::send_test_notification(call.workspace, channel, call.stop)}});
}

Reply list_definitions(Call& call) {
  const auto section = call.query.keyword<FileSection>("section");
  WrittenDefinitions written = read_entries(call);
  std::erase_if(written.entries, [&](const WrittenEntry& entry) { return section && entry.section != section; });
  return tagged(paged(call.query, written.entries, entry_view), written.revision);
}

Reply show_definition(Call& call) {
  const Edit wanted = named_entry(call);
  const WrittenDefinitions written = read_entries(call);
  for (const WrittenEntry& entry : written.entries) {
    if (entry.section == wanted.section && entry.name == wanted.name) {
      return tagged(json_reply(Json::parse(entry.json)), written.revision);
    }
  }
  refuse_absent_entry();
}

Reply put_definition(Call& call) {
  Edit edit = named_entry(call);
  if (call.request.body.empty() || !read_json(call.request).is_object()) {
    throw Refusal(Reason::invalid, "the body is not a JSON object", "send the whole entry");
  }
  // As text, so that a long id keeps its digits.
  edit.json = call.request.body;
  return carry_out(call, edit);
}

Reply delete_definition(Call& call) {
  return carry_out(call, named_entry(call));
}

}  // namespace millrace::api
