#include "sandbox/bigquery/sql/statements.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/sql/cost.h"

namespace millrace::sandbox::bigquery {
namespace {

constexpr std::size_t kMaxQuery = 1024 * 1024;

// DuckDB's SQL for a value as a ResultSet holds it.
std::string encoded(const std::string& value, Field field) {
  if (field.repeated()) {
    field.mode.clear();
    return formatted("coalesce(list_transform({}, lambda element: {}), [])", value, encoded("element", field));
  }
  if (field.type == "RECORD") {
    std::vector<std::string> members;
    for (const Field& member : field.fields) {
      members.push_back(encoded(formatted("struct_extract_at({}, {})", value, members.size() + 1), member));
    }
    return formatted("if({} IS NULL, NULL, json_array({}))", value, join(members, ", "));
  }
  if (field.type == "TIMESTAMP") return formatted("CAST(epoch_us({}) AS VARCHAR)", value);
  if (field.type == "BYTES") return formatted("to_base64({})", value);
  auto text = formatted("CAST(CAST({} AS {}) AS VARCHAR)", value, duckdb_type(field));
  if (field.type == "NUMERIC") return formatted("rtrim(rtrim({}, '0'), '.')", text);
  if (field.type == "DATETIME") return formatted("replace({}, ' ', 'T')", text);
  if (field.type == "FLOAT") return formatted("replace(replace({}, 'inf', 'Infinity'), 'nan', 'NaN')", text);
  return text;
}

void run_query(const Session& session, Tokens tokens, Job& job) {
  job.record.statement_type = "SELECT";
  Translator translator(session);
  const auto query = translator.translate(tokens);
  Database& database = session.project.database();
  job.result.schema = database.describe(query);
  Cost cost(session);
  cost.add_reads(translator);
  cost.charge_to(job.record);
  if (session.dry_run) return;
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const Field& field : job.result.schema) {
    values.push_back(encoded(names.emplace_back(formatted("column{}", names.size())), field));
  }
  const auto sql =
      formatted("SELECT json_array({}) FROM ({}) AS result({})", join(values, ", "), query, join(names, ", "));
  for (auto& row : database.texts(sql)) job.result.rows.push_back(std::move(row[0]));
}

void run_statement(const Session& session, Tokens tokens, Job& job) {
  job.result = {};
  const Cursor cursor(tokens);
  const Token& first = cursor.peek();
  if (first.is_any("SELECT WITH") || first.kind == Token::Kind::parentheses) return run_query(session, tokens, job);
  if (first.is_any("INSERT UPDATE DELETE MERGE")) return run_dml(session, cursor, job.record);
  if (first.is_any("CREATE ALTER DROP")) return run_ddl(session, cursor, job.record);
  if (first.is_any("BEGIN CALL DECLARE EXECUTE EXPORT GRANT LOAD REVOKE SET TRUNCATE")) {
    throw not_modelled("the statement " + first.text);
  }
  throw cursor.unexpected();
}

}  // namespace

void run_script(const Session& session, const std::string& sql, Job& job) {
  if (count_characters(sql) > kMaxQuery) {
    throw invalid("The query is too large. The maximum standard SQL query length is 1024.00K characters.");
  }
  const auto tokens = tokenise(sql);
  auto statements = split_at(tokens, ";");
  if (statements.empty()) throw Cursor(tokens).unexpected();
  if (statements.back().empty()) statements.pop_back();
  for (const Tokens statement : statements) run_statement(session, statement, job);
  if (statements.size() > 1) job.record.statement_type = "SCRIPT";
}

void describe_view(Project& project, Table& view) {
  Translator translator({.project = project, .location = project.dataset(view.name).location});
  view.schema = project.database().describe(translator.translate_view(view));
}

TextMap by_position(const Schema& columns) {
  TextMap values;
  for (const Field& column : columns) values.emplace(to_lower(column.name), formatted("#{}", values.size() + 1));
  return values;
}

}  // namespace millrace::sandbox::bigquery
