#include "destinations/postgres/query_guard.h"

#include <cctype>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "destinations/postgres/names.h"

namespace millrace::postgres {
namespace {

// Only a volatile function may have effects, but a stable one may run SQL that it is given as text. PostgreSQL's own
// that do are the `_to_xml` family. Functions that SQL cannot call are left out, as some are named like plain words.
constexpr auto kForbiddenNames = R"(
  SELECT nspname, proname FROM pg_proc JOIN pg_namespace AS n ON n.oid = pronamespace
  WHERE CASE WHEN nspname <> 'pg_catalog' THEN provolatile <> 'i'
             ELSE (provolatile = 'v' OR proacl IS NOT NULL OR proname LIKE '%\_to\_xml%') AND proname NOT IN (
               'array_sample', 'array_shuffle', 'clock_timestamp', 'gen_random_uuid', 'pg_database_size', 'pg_indexes_size',
               'pg_relation_size', 'pg_sleep', 'pg_table_size', 'pg_total_relation_size', 'random', 'random_normal',
               'timeofday', 'uuidv4', 'uuidv7') END
    AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype) AND 'internal'::regtype <> ALL (proargtypes)
  UNION ALL
  SELECT 'pg_catalog', relname FROM pg_class
  WHERE relnamespace = 'pg_catalog'::regnamespace AND relkind IN ('r', 'v')
    AND NOT has_table_privilege('public', oid, 'SELECT'))";

bool joins_words(char letter) {
  return std::isalpha(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Quotes and comments count too: skipping them would be safe only if we read SQL exactly as every server does.
bool mentions(std::string_view query, std::string_view name) {
  name = name.substr(0, name.find('"'));
  for (auto start = query.find(name); start != std::string_view::npos; start = query.find(name, start + 1)) {
    const std::size_t end = start + name.size();
    const bool ends_word = end == query.size() || !joins_words(query[end]) || name.size() == kLongestStoredName;
    if (ends_word && (start == 0 || !joins_words(query[start - 1]))) return true;
  }
  return false;
}

}  // namespace

void check_query(sql::Connection& connection, const std::string& schema, const std::string& query) {
  const std::string text = to_lower(query);
  if (text.contains('\0') || text.contains("u&\"")) {
    throw Error(ErrorKind::definition, "the query holds a NUL character, or a name with Unicode escapes",
                "write names plainly");
  }
  for (const ResultRow& row : connection.rows(kForbiddenNames)) {
    const std::string home = row.at(0).value_or("");
    const std::string name = row.at(1).value_or("");
    const bool in_reach = home == "pg_catalog" || home == schema || mentions(text, to_lower(home));
    if (in_reach && mentions(text, to_lower(name))) {
      throw Error(
          ErrorKind::definition,
          formatted("the query mentions `{}`, which could change the server or read its files", printable(name)),
          "leave that word out, even from quotes and comments, or use another client");
    }
  }
}

}  // namespace millrace::postgres
