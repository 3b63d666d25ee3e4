#include "sandbox/bigquery/sql/translator.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/sql/functions.h"

namespace millrace::sandbox::bigquery {
namespace {

using Kind = Token::Kind;

constexpr int kMaxViewDepth = 16;
constexpr std::size_t kMaxViewQuery = 256 * 1024;

// Reserved, and with no place in the SQL that is modelled.
constexpr std::string_view kStrayKeywords =
    "ANY ASSERT_ROWS_MODIFIED AT COLLATE CONTAINS CREATE DEFAULT DEFINE ENUM ESCAPE EXCLUDE FETCH FOR GRAPH_TABLE "
    "GROUPS "
    "HASH INTO LATERAL LOOKUP MERGE NATURAL NEW NO OF PROTO SET SOME TABLESAMPLE TO TREAT WITHIN";
// The reserved words that an expression or a clause may end with.
constexpr std::string_view kClosingKeywords = "NULL TRUE FALSE END ASC DESC PRECEDING FOLLOWING NULLS ALL DISTINCT";
// Plain names in GoogleSQL. In quotes, DuckDB cannot take them for its own syntax.
constexpr std::string_view kDuckDbKeywords =
    "analyse analyze anti asof asymmetric authorization binary both check collation column concurrently constraint "
    "deferrable describe do filter foreign freeze glob ilike initially isnull lambda leading notnull only overlaps "
    "pivot "
    "placing positional primary references returning semi show similar summarize symmetric table trailing unique "
    "unpack "
    "unpivot variadic verbose";
constexpr std::string_view kAfterWhere = "GROUP HAVING QUALIFY WINDOW ORDER LIMIT UNION INTERSECT EXCEPT";
constexpr std::string_view kDateParts = "MICROSECOND MILLISECOND SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR";

// A reserved word where only a name could stand.
bool is_used_as_name(const Cursor& cursor) {
  const Token& token = cursor.peek();
  if (token.is_any(kStrayKeywords)) return true;
  if (cursor.peek(-1).is("AS")) return true;
  const Token& next = cursor.peek(1);
  return !token.is_any(kClosingKeywords) && (next.kind == Kind::end || next.is_any(", . = < > <= >= <> != FROM AS IS"));
}

void check_is_query(Tokens tokens) {
  const Cursor cursor(tokens);
  if (!cursor.peek().is_any("SELECT WITH") && cursor.peek().kind != Kind::parentheses)
    throw cursor.unexpected("a query");
}

Tokens filter_after(Cursor cursor) {
  cursor.until(formatted("WHERE {}", kAfterWhere));
  return cursor.accept("WHERE") ? cursor.until(kAfterWhere) : Tokens{};
}

std::string name_of_member(Tokens member, std::size_t position) {
  return !member.empty() && member.back().is_name() ? member.back().text : formatted("_field_{}", position);
}

}  // namespace

TableName Session::resolve(const std::vector<std::string>& path) const {
  if (path.size() == 1 && default_dataset.empty()) {
    throw invalid(formatted("Table \"{}\" must be qualified with a dataset (e.g. dataset.table).", path[0]));
  }
  if (path.size() > 3) throw invalid_query("Invalid table name: " + join(path, "."));
  const TableName name{path.size() == 3 ? path[0] : project.options.project,
                       path.size() == 1 ? default_dataset : path[path.size() - 2], path.back()};
  if (!location.empty() && !same_name(project.dataset(name).location, location)) {
    throw not_found(formatted("Dataset {} was not found in location {}", name.dataset_id(), location));
  }
  return name;
}

std::string Translator::translate(Tokens tokens) {
  Cursor cursor(tokens);
  std::vector<std::string> pieces;
  bool in_query = false;
  bool in_from = false;
  while (!cursor.done()) {
    const Token& token = cursor.peek();
    const bool opens_from = in_query && token.is("FROM") && !cursor.peek(-1).is("DISTINCT");
    if (opens_from || (in_from && token.is_any(", JOIN"))) {
      in_from = true;
      pieces.push_back(cursor.take().text);
      pieces.push_back(from_item(cursor));
      continue;
    }
    in_query = in_query || token.is("SELECT");
    if (token.is("FROM") && pieces.empty()) throw cursor.unexpected();
    if (token.is("WHERE") || token.is_any(kAfterWhere)) in_from = false;
    pieces.push_back(step(cursor));
  }
  return join(pieces, " ");
}

std::string Translator::step(Cursor& cursor) {
  const Token& token = cursor.peek();
  if (token.kind == Kind::keyword) return keyword(cursor);
  if (token.is_name()) return word(cursor);
  if (token.is(";")) throw cursor.unexpected();
  cursor.take();
  if (token.kind == Kind::parentheses) return '(' + translate(token.inner) + ')';
  if (token.kind == Kind::brackets) return '[' + translate(token.inner) + ']';
  if (token.kind == Kind::string) return duckdb_text(token.text);
  if (token.is("*") && cursor.peek(-2).is_any("SELECT DISTINCT , .")) {
    names_.insert("*");
    if (cursor.accept("EXCEPT")) return "* EXCLUDE";
    if (cursor.accept("REPLACE")) return "* REPLACE";
  }
  return token.text;
}

std::string Translator::keyword(Cursor& cursor) {
  if (cursor.accept("SELECT AS")) throw not_modelled("SELECT AS STRUCT or VALUE");
  if (is_used_as_name(cursor)) throw cursor.unexpected();
  if (cursor.accept("IN UNNEST")) return formatted("IN (SELECT unnest({}))", translate(cursor.parentheses()));
  const Token& token = cursor.take();
  if (token.is("CAST")) return cast("CAST", cursor.parentheses());
  if (token.is("STRUCT")) return record(cursor.parentheses());
  if (token.is("INTERVAL")) return formatted("INTERVAL ({})", translate(cursor.until(kDateParts)));
  if (token.is("UNNEST")) throw invalid_query("Syntax error: Unexpected keyword UNNEST");
  if (token.is_any("UNION INTERSECT EXCEPT") && !cursor.peek().is_any("ALL DISTINCT")) {
    throw cursor.unexpected("keyword ALL or keyword DISTINCT");
  }
  return token.text;
}

std::string Translator::word(Cursor& cursor) {
  const Token& token = cursor.peek();
  const Token& next = cursor.peek(1);
  if (token.kind == Kind::word && next.kind == Kind::string) {
    const auto type = duckdb_type(cursor.type());
    return formatted("CAST({} AS {})", duckdb_text(cursor.string()), type);
  }
  cursor.take();
  if (next.kind == Kind::parentheses) return call(token.text, cursor.parentheses());
  if (token.is_any("CURRENT_DATE CURRENT_TIMESTAMP")) return call(token.text, {});
  if (next.is("AS") && cursor.peek(1).kind == Kind::parentheses) subquery_names_.insert(to_lower(token.text));
  names_.insert(to_lower(token.text));
  return token.kind == Kind::quoted || token.is_any(kDuckDbKeywords) ? duckdb_name(token.text) : token.text;
}

std::string Translator::call(const std::string& function, Tokens arguments) {
  if (same_name(function, "SAFE_CAST")) return cast("TRY_CAST", arguments);
  std::vector<std::string> translated;
  for (const Tokens argument : split_at(arguments, ",")) translated.push_back(translate(argument));
  return translate_call(function, translated, session_.project.now());
}

std::string Translator::cast(const char* function, Tokens inner) {
  Cursor cursor(inner);
  const auto value = translate(cursor.until("AS"));
  cursor.expect("AS");
  const Field type = cursor.type();
  cursor.expect_end();
  auto sql = formatted("{}({} AS {})", function, value, duckdb_type(type));
  if (type.type != "STRING" || type.repeated()) return sql;
  // DuckDB pads a decimal with zeros.
  return formatted("if(typeof({0}) LIKE 'DECIMAL%', rtrim(rtrim({1}, '0'), '.'), {1})", value, sql);
}

std::string Translator::record(Tokens members) {
  std::vector<std::string> assignments;
  for (const Tokens member : split_at(members, ",")) {
    const auto name = duckdb_name(name_of_member(member, assignments.size() + 1));
    assignments.push_back(formatted("{} := {}", name, translate(Cursor(member).until("AS"))));
  }
  return formatted("struct_pack({})", join(assignments, ", "));
}

std::string Translator::unnest(Cursor& cursor) {
  const Tokens array = cursor.parentheses();
  // As a table function, DuckDB streams the series instead of building the array.
  const bool is_series = array.size() == 2 && array[0].is("GENERATE_ARRAY");
  const auto source = is_series ? translate(array) : formatted("unnest({})", translate(array));
  const auto alias = cursor.alias("f0_");
  return formatted("{} AS {}({})", source, duckdb_name("elements of " + alias), duckdb_name(alias));
}

std::string Translator::from_item(Cursor& cursor) {
  if (cursor.accept("UNNEST")) return unnest(cursor);
  if (cursor.peek().kind == Kind::parentheses) {
    const Tokens query = cursor.parentheses();
    check_is_query(query);
    const auto alias = cursor.alias("");
    return formatted("({}) {}", translate(query), alias.empty() ? "" : "AS " + duckdb_name(alias));
  }
  const auto path = cursor.path();
  if (cursor.peek().kind == Kind::parentheses) throw invalid_query("Table-valued function not found: " + path.back());
  const auto alias = cursor.alias(path.back());
  if (path.size() == 1 && subquery_names_.contains(to_lower(path[0]))) {
    return formatted("{} AS {}", duckdb_name(path[0]), duckdb_name(alias));
  }
  const TableName name = session_.resolve(path);
  session_.project.require("tables.getData", name);
  const Table& table = session_.project.table(name);
  if (table.view_query) return formatted("({}) AS {}", translate_view(table), duckdb_name(alias));
  note_read({table, alias, filter_after(cursor)});
  return table.from(alias);
}

std::string Translator::translate_view(const Table& view) {
  if (count_characters(*view.view_query) > kMaxViewQuery) {
    throw invalid("The view is too large. The maximum standard SQL view length is 256.000K characters.");
  }
  if (++view_depth_ > kMaxViewDepth) throw invalid_query("Too many levels of nested views: " + view.name.id());
  const Tokens tokens = view_tokens_.emplace_back(tokenise(*view.view_query));
  check_is_query(tokens);
  const auto default_dataset = std::exchange(session_.default_dataset, {});
  auto sql = translate(tokens);
  session_.default_dataset = default_dataset;
  --view_depth_;
  return sql;
}

bool Translator::mentions(const std::string& column) const {
  return names_.contains("*") || names_.contains(to_lower(column));
}

}  // namespace millrace::sandbox::bigquery
