#include "engine/preview.h"

#include <algorithm>

#include "engine/accounts.h"
#include "engine/normaliser.h"
#include "model/naming.h"
#include "plan/days.h"
#include "plan/migration.h"

namespace millrace::engine {
namespace {

// Bounds the quota spent on a table whose accounts are idle or whose filters keep nothing.
constexpr std::size_t kMostReads = 25;
constexpr int kFirstLookDays = 7;

// Ends a read early. Not an Error, so that no source mistakes it for a failure to recover from.
struct EnoughRows : std::exception {};

class RowCollector final : public RowSink {
 public:
  RowCollector(const ReadRequest& request, const std::vector<Field>& columns, std::size_t limit,
               std::vector<ResultRow>& rows, Diagnostics& warnings)
      : request_(request), columns_(columns), limit_(limit), rows_(rows), warnings_(warnings), normaliser_(request) {}

  void add_row(std::span<const Cell> cells) override {
    if (!normaliser_.take(cells)) return;
    ResultRow& row = rows_.emplace_back(columns_.size() + 1);
    row.front() = request_.account.id;
    for (std::size_t index = 0; index < request_.query.fields.size(); ++index) {
      const Value& value = normaliser_.values()[index];
      const auto column = std::ranges::find(columns_, request_.query.fields[index].id, &Field::id) - columns_.begin();
      if (value != Value()) row.at(static_cast<std::size_t>(column) + 1) = text_of(value);
    }
    if (rows_.size() >= limit_) throw EnoughRows();
  }

  std::size_t mark() override { return rows_.size(); }
  void rewind(std::size_t mark) override { rows_.resize(mark); }
  void report(Diagnostic diagnostic) override { add_once(warnings_, diagnostic); }
  void mark_provisional(DayRange /*days*/) override {}
  void count_api_call() override {}

 private:
  const ReadRequest& request_;
  const std::vector<Field>& columns_;
  std::size_t limit_;
  std::vector<ResultRow>& rows_;
  Diagnostics& warnings_;
  Normaliser normaliser_;
};

// The last few days first, as they answer quickest, then the rest of the history.
std::vector<plan::Piece> pieces_to_try(const TransferTable& table, const std::vector<plan::RunAccount>& accounts) {
  std::vector<plan::Piece> recent;
  std::vector<plan::Piece> older;
  for (const auto& [account, connection, today] : accounts) {
    const Query& query = table.query_for(account.id);
    const plan::Calendar calendar(query, today);
    const DaySet history(calendar.history(table.history));
    const DaySet newest = query.dated() ? history.within(DaySet(calendar.window(kFirstLookDays))) : history;
    for (const DayRange days : newest.ranges()) recent.push_back({account.id, days});
    for (const DayRange days : plan::cut_by_time(history.without(newest), query)) older.push_back({account.id, days});
  }
  std::ranges::stable_sort(older, std::greater{}, &plan::Piece::days);
  recent.append_range(older);
  return recent;
}

std::vector<ResultColumn> columns_of(const TransferTable& table, const std::vector<Field>& fields) {
  const Migration layout = plan::plan_migration(table, {});
  std::vector<ResultColumn> columns{{std::string(kAccountIdColumn)}};
  for (const Field& field : fields) {
    const auto other = field.type == FieldType::boolean ? ResultColumn::Kind::boolean : ResultColumn::Kind::text;
    columns.push_back({layout.column_of(field.id), is_number(field.type) ? ResultColumn::Kind::number : other});
  }
  return columns;
}

}  // namespace

Diagnostics preview(Environment& environment, const TransferDefinition& transfer, const TransferTable& table,
                    std::size_t limit, ResultSink& sink, const std::stop_token& stop) {
  const auto accounts = resolve_accounts(environment, transfer, environment.clock().now(), stop);
  Diagnostics diagnostics = accounts.diagnostics;
  const auto fields = plan::all_fields(table);
  const auto pieces = pieces_to_try(table, accounts.readable);
  std::vector<ResultRow> rows;
  for (const auto& piece : std::span(pieces).first(std::min(pieces.size(), kMostReads))) {
    const auto& account = *std::ranges::find(accounts.readable, piece.account,
                                             [](const plan::RunAccount& readable) { return readable.account.id; });
    const Query& query = table.query_for(piece.account);
    const ReadRequest request{query, account.account, query.takes_days ? std::optional(piece.days) : std::nullopt,
                              stop};
    RowCollector collector(request, fields, limit, rows, diagnostics);
    try {
      environment.source(account.connection).read(request, collector);
    } catch (const EnoughRows&) {
      break;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::permission) throw;
      collector.report({Severity::warning, error.what(), error.fix()});
    }
  }
  if (rows.size() < limit && pieces.size() > kMostReads) {
    diagnostics.push_back({Severity::note, "only the newest days were looked at, so a sync may find more rows"});
  }
  sink.begin(columns_of(table, fields));
  for (const ResultRow& row : rows) sink.add_row(row);
  return diagnostics;
}

}  // namespace millrace::engine
