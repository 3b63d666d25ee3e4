#include "sandbox/bigquery/sql/functions.h"

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/project/refusal.h"
#include "sandbox/kit/http_message.h"

namespace millrace::sandbox::bigquery {
namespace {

constexpr std::string_view kSameInBoth =
    " abs any_value array_agg array_length array_to_string avg ceil coalesce count countif dense_rank ends_with exp"
    " first_value floor greatest if ifnull lag last_value lead least left length ln lower lpad ltrim max max_by min "
    "min_by"
    " mod nullif pow power rank repeat replace reverse right round row_number rpad rtrim sign sqrt starts_with "
    "string_agg"
    " strpos substr substring sum to_base64 from_base64 trim trunc upper chr ";

// By name and number of arguments. $1 is the first argument, and $0 the time.
const TextMap& patterns() {
  static const TextMap kPatterns{
      {"byte_length/1", "strlen($1)"},
      {"current_date/0", "CAST($0 AS DATE)"},
      {"current_timestamp/0", "$0"},
      {"date/1", "CAST($1 AS DATE)"},
      {"date/3", "make_date($1, $2, $3)"},
      {"date_add/2", "CAST($1 + $2 AS DATE)"},
      {"date_diff/3", "date_diff('$3', $2, $1)"},
      {"date_sub/2", "CAST($1 - $2 AS DATE)"},
      {"date_trunc/2", "CAST(date_trunc('$2', $1) AS DATE)"},
      {"div/2", "(($1) // ($2))"},
      {"error/1", "error($1)"},
      {"format_date/2", "strftime($2, $1)"},
      {"format_timestamp/2", "strftime($2, $1)"},
      {"generate_array/2", "generate_series($1, $2)"},
      {"generate_array/3", "generate_series($1, $2, $3)"},
      {"generate_date_array/2", "CAST(generate_series(CAST($1 AS DATE), CAST($2 AS DATE), INTERVAL 1 DAY) AS DATE[])"},
      {"generate_uuid/0", "CAST(uuid() AS VARCHAR)"},
      {"logical_and/1", "bool_and($1)"},
      {"logical_or/1", "bool_or($1)"},
      {"offset/1", "($1) + 1"},
      {"ordinal/1", "$1"},
      {"rand/0", "random()"},
      {"regexp_contains/2", "regexp_matches($1, $2)"},
      {"regexp_replace/3", "regexp_replace($1, $2, $3, 'g')"},
      {"safe_divide/2", "(($1) / nullif($2, 0))"},
      {"split/2", "string_split($1, $2)"},
      {"timestamp/1", "CAST($1 AS TIMESTAMPTZ)"},
      {"timestamp_add/2", "($1 + $2)"},
      {"timestamp_micros/1", "CAST(make_timestamp($1) AS TIMESTAMPTZ)"},
      {"timestamp_sub/2", "($1 - $2)"},
      {"timestamp_trunc/2", "date_trunc('$2', $1)"},
      {"unix_micros/1", "epoch_us($1)"},
  };
  return kPatterns;
}

}  // namespace

std::string translate_call(const std::string& function, const std::vector<std::string>& arguments, Instant now) {
  const auto name = to_lower(function);
  if (kSameInBoth.contains(' ' + name + ' ')) return formatted("{}({})", name, join(arguments, ", "));
  if (name == "concat") return formatted("(({}))", join(arguments, ") || ("));
  const auto pattern = entry_of(patterns(), formatted("{}/{}", name, arguments.size()));
  if (pattern.empty())
    throw invalid_query(formatted("Function not found: {} (the sandbox has only common ones)", function));
  std::string sql;
  for (std::size_t index = 0; index < pattern.size(); ++index) {
    if (pattern[index] != '$') {
      sql += pattern[index];
    } else if (const std::size_t number = pattern[++index] - '0'; number == 0) {
      sql += formatted("TIMESTAMPTZ '{}'", to_text(now));
    } else {
      sql += arguments.at(number - 1);
    }
  }
  return sql;
}

}  // namespace millrace::sandbox::bigquery
