#include "destinations/postgres/dependent_views.h"

#include <ranges>

#include "base/error.h"
#include "base/format.h"
#include "destinations/postgres/names.h"

namespace millrace::postgres {
namespace {

// For each view, after those that it reads: its name, whether we can make it again, and the statements that do.
constexpr auto kViews = R"(
  WITH RECURSIVE uses AS NOT MATERIALIZED (
    SELECT ev_class AS view, refobjid AS source, refobjsubid AS source_column
    FROM pg_depend JOIN pg_rewrite AS r ON r.oid = objid
    WHERE classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass AND ev_class <> refobjid
  ), views AS (
    SELECT view, 1 AS depth FROM uses JOIN pg_attribute ON attrelid = source AND attnum = source_column
    WHERE source = {0}::regclass AND attname IN {1}
    UNION SELECT uses.view, depth + 1 FROM views JOIN uses ON source = views.view WHERE depth < 100
  ), roles AS (
    SELECT oid AS grantee, quote_ident(rolname) AS name FROM pg_roles UNION ALL SELECT 0, 'PUBLIC'
  )
  SELECT view::regclass::text,
    relkind = 'v' AND relpersistence = 'p' AND pg_has_role(relowner, 'USAGE') AND NOT relhastriggers
      AND (SELECT count(*) FROM pg_rewrite WHERE ev_class = view) = 1
      AND NOT EXISTS (SELECT FROM pg_attrdef WHERE adrelid = view),
    concat_ws('; ',
      format('CREATE VIEW %s %s AS %s', view::regclass, 'WITH (' || array_to_string(reloptions, ', ') || ')',
             pg_get_viewdef(view)),
      format('ALTER VIEW %s OWNER TO %s', view::regclass, relowner::regrole),
      (SELECT string_agg(format('REVOKE ALL ON %s FROM %s', view::regclass, name), '; ')
       FROM pg_default_acl, aclexplode(defaclacl) JOIN roles USING (grantee) WHERE grantee <> relowner),
      (SELECT string_agg(format('GRANT %s %s ON %s TO %s %s', privilege_type, '(' || part || ')', view::regclass, name,
                                CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END), '; ')
       FROM (SELECT NULL AS part, relacl AS acl
             UNION ALL SELECT quote_ident(attname), attacl FROM pg_attribute WHERE attrelid = view) AS lists,
            aclexplode(acl) JOIN roles USING (grantee)),
      format('COMMENT ON VIEW %s IS %L', view::regclass, obj_description(view, 'pg_class')),
      (SELECT string_agg(format('COMMENT ON COLUMN %s.%I IS %L', view::regclass, attname, description), '; ')
       FROM pg_attribute JOIN pg_description ON objoid = view AND classoid = 'pg_class'::regclass AND objsubid = attnum
       WHERE attrelid = view))
  FROM (SELECT view, max(depth) AS depth FROM views GROUP BY view) AS found JOIN pg_class AS c ON c.oid = view
  ORDER BY depth)";

Error in_the_way(const ResultRow& view, const std::string& table, const std::string& reason) {
  return {ErrorKind::conflict,
          formatted("a column of `{}` needs a wider type, and the view `{}` that uses it cannot be made again: {}",
                    table, view.at(0).value(), reason),
          "drop the view, sync, and create it again"};
}

}  // namespace

void with_views_set_aside(sql::Connection& connection, const std::string& table,
                          const std::vector<std::string>& stored_columns, const std::function<void()>& work) {
  const auto views =
      connection.rows(formatted(kViews, literal(connection.qualified(table)), sql::literals(stored_columns)));
  for (const ResultRow& view : views | std::views::reverse) {
    if (view.at(1) != "true") throw in_the_way(view, table, "it is another role's, or more than a plain view");
    connection.execute("DROP VIEW " + view.at(0).value());
  }
  work();
  // Statements may be held back, and the failures of these are not the views'.
  connection.rows("SELECT");
  for (const ResultRow& view : views) {
    try {
      connection.rows(view.at(2).value());
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::storage) throw;
      throw in_the_way(view, table, error.what());
    }
  }
}

}  // namespace millrace::postgres
