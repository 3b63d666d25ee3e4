#include "engine/fetch_piece.h"

#include "engine/part_writer.h"
#include "plan/days.h"

namespace millrace::engine {

Part fetch_piece(const RunContext& context, const Task& task) {
  const plan::TablePlan& table = context.plan.tables.at(task.table);
  const auto& [account, connection, today] = task.account->run_account;
  const Query& query = table.table->query_for(account.id);
  const ReadRequest request{query, account, query.takes_days ? std::optional(task.days) : std::nullopt,
                            context.request.stop};
  Part part{.id = random_uuid(),
            .target = table.target,
            .account = account.id,
            .days = task.days,
            .origin = {task.account->definition, context.run_id, context.plan.now, today}};

  PartWriter writer(request, context.spool.file_of(part.id));
  try {
    context.environment.source(connection).read(request, writer);
    writer.flush();

    const DaySet settled(plan::Calendar(query, today).settled(task.days, table.table->refresh_window));
    if (query.dated()) part.settled = settled.without(writer.provisional());
    part.answered = writer.tally().answered;
    if (!query.dated() && writer.tally().fetched > 0) part.answered.add(task.days);
    part.rows = writer.tally().kept;
    part.bytes = writer.bytes();
    part.diagnostics = writer.diagnostics();
    context.spool.seal(context.lease, part);
  } catch (...) {
    context.journal.count(task.table, account.id, {.api_calls = writer.api_calls()});
    context.spool.remove_files({part});
    throw;
  }
  context.journal.count(task.table, account.id,
                        {.rows_fetched = writer.tally().fetched, .api_calls = writer.api_calls()});
  for (const Diagnostic& diagnostic : part.diagnostics) context.journal.report(task.table, account.id, diagnostic);
  return part;
}

}  // namespace millrace::engine
