#include "destinations/postgres/change_watch.h"

#include "base/format.h"
#include "destinations/postgres/names.h"

namespace millrace::postgres {
namespace {

constexpr auto kNotes = "_millrace_changes";

// {0} is the table of notes, {1} the function and {2} the watched table.
// The function has its owner's rights, so that whoever may delete rows needs no further grant.
constexpr auto kWatch = R"(
  CREATE TABLE IF NOT EXISTS {0} (table_id OID, changed_at TIMESTAMPTZ, changed_by TEXT, operation TEXT);
  CREATE OR REPLACE FUNCTION {1}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp AS $$
  BEGIN
    IF TG_OP = 'DELETE' THEN
      IF NOT EXISTS (SELECT FROM deleted_rows) THEN RETURN NULL; END IF;
    END IF;
    INSERT INTO {0} VALUES (TG_RELID, now(), session_user, TG_OP);
    RETURN NULL;
  END $$;
  REVOKE EXECUTE ON FUNCTION {1}() FROM PUBLIC;
  CREATE OR REPLACE TRIGGER _millrace_insert AFTER INSERT OR TRUNCATE ON {2}
    WHEN (current_setting('millrace.loading', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION {1}();
  CREATE OR REPLACE TRIGGER _millrace_delete AFTER DELETE ON {2} REFERENCING OLD TABLE AS deleted_rows
    WHEN (current_setting('millrace.loading', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION {1}();
  ALTER TABLE {2} ENABLE ALWAYS TRIGGER _millrace_insert, ENABLE ALWAYS TRIGGER _millrace_delete)";

}  // namespace

void watch(sql::Connection& connection, const std::string& table) {
  connection.execute(formatted(kWatch, connection.qualified(kNotes), connection.qualified("_millrace_note_change"),
                               connection.qualified(table)));
}

std::string what_the_watch_saw(sql::Connection& connection, const std::string& table) {
  if (connection.columns_of(kNotes).empty()) return "";
  const std::string notes = connection.qualified(kNotes);
  // The function names the schema, so it has to be made again if that is renamed.
  const std::string query = formatted(
      "SELECT format('table %s in %s, triggers %s, %s changes in %s', c.oid, relnamespace::regnamespace, "
      "(SELECT array_agg(xmin::text ORDER BY tgname) FROM pg_trigger WHERE tgrelid = c.oid AND "
      "starts_with(tgname, '_millrace')), (SELECT count(*) FROM {} WHERE table_id = c.oid), {}::regclass::oid) "
      "FROM pg_class AS c WHERE c.oid = {}::regclass",
      notes, literal(notes), literal(connection.qualified(table)));
  return connection.value(query).value_or("");
}

std::string unwritable_table_query(const std::string& schema) {
  return formatted(
      "SELECT relname FROM pg_class AS c, unnest(ARRAY['SELECT', 'INSERT', 'DELETE']) AS privilege "
      "WHERE relnamespace = {}::regnamespace AND relkind = 'r' AND NOT has_table_privilege(c.oid, privilege) AND "
      "(starts_with(relname, '_millrace') OR c.oid IN (SELECT tgrelid FROM pg_trigger WHERE tgname = "
      "'_millrace_insert'))",
      literal(identifier(schema)));
}

}  // namespace millrace::postgres
