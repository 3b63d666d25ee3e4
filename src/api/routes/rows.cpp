#include "api/replies.h"
#include "api/routes/answers.h"
#include "api/routes/named.h"
#include "app/csv.h"
#include "app/requests.h"
#include "base/format.h"
#include "engine/preview.h"
#include "model/json.h"

namespace millrace::api {
namespace {

enum class Format : std::uint8_t { json, csv };

constexpr auto keywords(Format /*tag*/) {
  return std::array{"json", "csv"};
}

constexpr Range kPreviewRows{1, kLargestPage, 20};
constexpr int kQueryMilliseconds = std::chrono::milliseconds(kQueryTime).count();
constexpr std::array kColumnKinds{"text", "number", "boolean"};

// Gathers a result as the text of its reply, so that the warehouse is closed before a slow client reads it. Throws
// Error(too_large) at the first row that does not fit.
class BoundedResult final : public ResultSink {
 public:
  BoundedResult(Format format, int most_rows) : format_(format), rows_left_(most_rows) {}

  void begin(const std::vector<ResultColumn>& columns) override { columns_ = columns; }

  void add_row(const ResultRow& row) override {
    const std::string line = format_ == Format::csv ? app::csv_line(columns_, row) : json_line(row);
    is_cut_ = rows_left_-- == 0 || rows_.size() + line.size() > kMostQueryBytes;
    if (is_cut_) throw Error(ErrorKind::too_large, "the result is too large");
    rows_ += line;
  }

  [[nodiscard]] bool is_cut() const { return is_cut_; }

  [[nodiscard]] Reply as_csv() const {
    return {.type = "text/csv; charset=utf-8",
            .body = app::csv_header(columns_) + rows_,
            .headers = {{"Content-Disposition", "attachment; filename=\"query.csv\""}}};
  }

  [[nodiscard]] Reply as_json(const Diagnostics& diagnostics) const {
    Json columns = Json::array();
    for (const auto& [name, kind] : columns_) {
      columns.push_back({{"name", name}, {"kind", kColumnKinds.at(std::to_underlying(kind))}});
    }
    return {.type = "application/json",
            .body = formatted("{{\"columns\":{},\"rows\":[{}],\"truncated\":{},\"diagnostics\":{}}}\n", dump(columns),
                              rows_, is_cut_, dump(diagnostics))};
  }

 private:
  // Numbers stay text, as a browser would round large ids and exact amounts.
  [[nodiscard]] std::string json_line(const ResultRow& row) const {
    Json cells = Json::array();
    for (const auto& cell : row) cells.push_back(cell ? Json(*cell) : Json());
    return (rows_.empty() ? "" : ",") + dump(cells);
  }

  Format format_;
  int rows_left_;
  std::vector<ResultColumn> columns_;
  std::string rows_;
  bool is_cut_ = false;
};

void run_query(Call& call, const std::string& sql, BoundedResult& result, const std::stop_token& stop) {
  const std::string asked_for = call.body.text("destination");
  const auto& destination = app::select_destination(call.workspace.definitions(), asked_for);
  const auto turn = call.server.query_turns.wait(destination.name, stop);
  const auto warehouse = call.workspace.destination(destination.name).open(Access::read, stop);
  try {
    warehouse->query(sql, result);
  } catch (const Error& error) {
    if (result.is_cut()) return;
    throw_if_stopped(stop);
    // A warehouse has one kind of failure for any SQL that it will not run.
    if (error.kind() != ErrorKind::storage && error.kind() != ErrorKind::permission) throw;
    throw Refusal(Reason::invalid, error.what(), "check the SQL; it may read the warehouse's tables and nothing else");
  }
}

}  // namespace

Reply preview(Call& call) {
  const auto& transfer = named_transfer(call);
  const auto& table = *or_not_found([&] { return &app::select_table(transfer, call.names.back()); });
  const int limit = call.query.integer("limit", kPreviewRows);
  app::require_ready(call.workspace.definitions(), transfer);
  BoundedResult result(Format::json, limit);
  const auto said =
      engine::preview(call.workspace, transfer, table, static_cast<std::size_t>(limit), result, call.stop);
  return result.as_json(said);
}

Reply query(Call& call) {
  const std::string sql = call.body.text("sql");
  if (trim(sql).empty()) Input::refuse("sql", "a query, such as `SELECT 1`");
  const Format format = call.body.keyword<Format>("format").value_or(Format::json);
  const int limit =
      call.body.integer("limit", {1, kMostQueryRows, format == Format::csv ? kMostQueryRows : kUsualQueryRows});
  const int milliseconds = call.body.integer("timeout_ms", {1, kQueryMilliseconds, kQueryMilliseconds});

  BoundedResult result(format, limit);
  const Deadline deadline(std::chrono::milliseconds(milliseconds), call.stop);
  const std::string fix = "ask for less, or use `millrace query`, which has no limit";
  deadline.within([&] { run_query(call, sql, result, deadline.token()); }, fix);
  if (format == Format::json) return result.as_json({});
  // A file has no place to say that rows are missing.
  if (!result.is_cut()) return result.as_csv();
  throw Refusal(Reason::invalid,
                formatted("the result has more than {} or {} MB", count_of(limit, "row"), kMostQueryBytes >> 20U), fix);
}

}  // namespace millrace::api
