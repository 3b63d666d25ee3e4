#include "api/replies.h"
#include "api/routes/answers.h"
#include "api/routes/named.h"
#include "app/controls.h"
#include "app/requests.h"
#include "app/views.h"
#include "base/format.h"

namespace millrace::api {
namespace {

constexpr Range kComingRuns{1, kLargestPage, 5};

Reply summary_reply(Call& call, const TransferDefinition& transfer) {
  return json_reply(app::view(app::summaries_of(call.workspace, {&transfer}).front()));
}

engine::RunPlan plan_of(Call& call, const TransferDefinition& transfer, const Names& tables, const Intent& intent) {
  const auto requests = app::make_requests(call.workspace.definitions(), {transfer.name}, tables, intent, call.stop);
  app::require_ready(call.workspace.definitions(), transfer);
  auto plan = engine::make_plan(call.workspace, requests.at(0), call.workspace.clock().now(), nullptr);
  throw_if_stopped(call.stop);
  return plan;
}

// A plan with an error does not know all that would be lost, so that needs confirming too.
void require_no_loss(const engine::RunPlan& plan, bool removes) {
  Diagnostics at_stake;
  for (const auto& table : plan.tables) {
    for (const auto& loss : table.losses) {
      at_stake.push_back({Severity::warning, formatted("{}: {}", table.table->key, loss)});
    }
  }
  for (const Diagnostic& diagnostic : all_diagnostics(engine::expected_run({}, plan))) {
    if (diagnostic.severity == Severity::error) add_once(at_stake, diagnostic);
  }
  if (!removes && at_stake.empty()) return;
  throw Refusal(Reason::unconfirmed, "this resync may delete rows that it does not put back",
                "read the diagnostics, and send it again with `\"confirm\": true`", at_stake);
}

Reply enqueue(Call& call, const TransferDefinition& transfer, const Names& tables, const Intent& intent) {
  const std::string id = call.server.scheduler.enqueue(transfer.name, tables, intent);
  Reply reply = json_reply(app::view(call.server.scheduler.progress(id).value()), kAccepted);
  reply.headers.emplace("Location", "/api/v1/runs/" + id);
  return reply;
}

}  // namespace

Reply list_transfers(Call& call) {
  const auto transfers = app::select_transfers(call.workspace.definitions(), {});
  const Page page(call.query, transfers.size());
  return page.reply(app::view(app::summaries_of(call.workspace, {std::from_range, page.of(transfers)})));
}

Reply show_transfer(Call& call) {
  return json_reply(app::view(app::status_of(call.workspace, named_transfer(call))));
}

Reply show_schedule(Call& call) {
  const auto& transfer = named_transfer(call);
  return json_reply(app::view(app::next_runs(call.workspace, transfer.name, call.query.integer("next", kComingRuns))));
}

Reply show_plan(Call& call) {
  const auto& transfer = named_transfer(call);
  const Intent intent{call.query.keyword<Intent::Kind>("intent").value_or(Intent::Kind::sync), call.query.day("from"),
                      call.query.day("to")};
  if (intent.is_backfill() && intent.kind == Intent::Kind::sync) Input::refuse("intent", "`retain` with a range");
  return json_reply(app::view(transfer, plan_of(call, transfer, call.query.texts("table"), intent)));
}

Reply sync(Call& call) {
  return enqueue(call, named_transfer(call), call.body.texts("tables"), {});
}

Reply resync(Call& call) {
  const auto& transfer = named_transfer(call);
  const Names tables = call.body.texts("tables");
  const bool removes = call.body.flag("remove");
  const Intent intent{removes ? Intent::Kind::remove : Intent::Kind::retain, call.body.day("from"),
                      call.body.day("to")};
  if (!call.body.flag("confirm")) require_no_loss(plan_of(call, transfer, tables, intent), removes);
  return enqueue(call, transfer, tables, intent);
}

Reply pause(Call& call) {
  const auto& transfer = named_transfer(call);
  app::pause(call.workspace, transfer.name);
  return summary_reply(call, transfer);
}

Reply resume(Call& call) {
  const auto& transfer = named_transfer(call);
  app::resume(call.workspace, transfer.name);
  return summary_reply(call, transfer);
}

Reply cancel_transfer(Call& call) {
  const auto ids = or_not_found([&] { return app::cancel_runs_of(call.workspace, call.names.front()); });
  return json_reply({{"cancelled", ids}});
}

}  // namespace millrace::api
