#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/sql/cost.h"
#include "sandbox/bigquery/sql/statements.h"

namespace millrace::sandbox::bigquery {
namespace {

std::string read_description(Cursor& cursor) {
  Cursor options(cursor.parentheses());
  if (!options.accept("description =")) throw not_modelled("options other than `description`");
  auto description = options.accept("NULL") ? "" : options.string();
  options.expect_end();
  return description;
}

Field read_column(Cursor& cursor) {
  const auto name = cursor.name();
  Field field = cursor.type();
  field.name = name;
  if (cursor.accept("NOT NULL")) field.mode = "REQUIRED";
  if (cursor.accept("OPTIONS")) field.description = read_description(cursor);
  return field;
}

Partitioning read_partitioning(Cursor& cursor) {
  const auto name = cursor.name();
  if (cursor.peek().kind != Token::Kind::parentheses) return {"DAY", name};
  Cursor arguments(cursor.parentheses());
  const auto column = arguments.name();
  return {arguments.accept(",") ? arguments.name() : "DAY", column};
}

void read_layout(Cursor& cursor, Table& table) {
  if (cursor.peek().kind == Token::Kind::parentheses) {
    Cursor columns(cursor.parentheses());
    do {
      table.schema.push_back(read_column(columns));
    } while (columns.accept(","));
    columns.expect_end();
  }
  if (cursor.accept("PARTITION BY")) table.partitioning = read_partitioning(cursor);
  for (bool more = cursor.accept("CLUSTER BY"); more; more = cursor.accept(","))
    table.clustering.push_back(cursor.name());
  if (cursor.accept("OPTIONS")) table.description = read_description(cursor);
}

void fill_from_query(const Session& session, Tokens tokens, Table& table, JobRecord& record) {
  Translator translator(session);
  const auto query = translator.translate(tokens);
  if (table.schema.empty()) table.schema = session.project.database().describe(query);
  check_table(table);
  set_rows(table, session.project.state.database, {select_into(table, by_position(table.schema), '(' + query + ')')});
  Cost cost(session);
  cost.add_reads(translator);
  cost.charge_to(record);
}

// Takes TABLE or VIEW, and says whether it was VIEW.
bool read_kind(Cursor& cursor) {
  if (!cursor.peek().is_any("TABLE VIEW")) throw not_modelled("DDL on anything but tables and views");
  return cursor.take().is("VIEW");
}

void check_kind(const Table& table, bool is_view) {
  if (is_view != (table.view_query != nullptr)) {
    throw invalid(formatted("{} is not allowed for this operation because it currently has type {}.", table.name.id(),
                            is_view ? "TABLE" : "VIEW"));
  }
}

void create(const Session& session, Cursor& cursor, JobRecord& record) {
  const bool replaces = cursor.accept("OR REPLACE");
  const bool is_view = read_kind(cursor);
  const bool may_exist = cursor.accept("IF NOT EXISTS");
  Table table{.name = session.resolve(cursor.path())};
  record.table = table.name.table;
  record.statement_type = is_view ? "CREATE_VIEW" : "CREATE_TABLE";
  if (const Table* existing = session.project.find(table.name)) {
    if (may_exist) return;
    if (replaces) check_kind(*existing, is_view);
  }
  read_layout(cursor, table);
  if (is_view) {
    cursor.expect("AS");
    if (cursor.done()) throw cursor.unexpected();
    const Tokens query = cursor.rest();
    table.view_query = make_body({query.front().source.begin(), query.back().source.end()});
    describe_view(session.project, table);
  } else if (cursor.accept("AS")) {
    record.statement_type = "CREATE_TABLE_AS_SELECT";
    fill_from_query(session, cursor.rest(), table, record);
  }
  cursor.expect_end();
  session.project.add(std::move(table), replaces);
}

void drop(const Session& session, Cursor& cursor, JobRecord& record) {
  const bool is_view = read_kind(cursor);
  const bool may_be_absent = cursor.accept("IF EXISTS");
  const TableName name = session.resolve(cursor.path());
  cursor.expect_end();
  record.table = name.table;
  record.statement_type = is_view ? "DROP_VIEW" : "DROP_TABLE";
  if (may_be_absent && session.project.find(name) == nullptr) return;
  check_kind(session.project.table(name), is_view);
  session.project.drop(name);
}

// The actions of one ALTER TABLE, applied in order to a copy.
class Alteration {
 public:
  explicit Alteration(Table table) : table_(std::move(table)), values_(same_columns(table_.schema)) {}

  void read_action(Cursor& cursor) {
    if (cursor.accept("ADD COLUMN")) return add(cursor);
    if (cursor.accept("DROP COLUMN")) return remove(cursor);
    if (cursor.accept("RENAME COLUMN")) return rename(cursor);
    if (cursor.accept("ALTER COLUMN")) return alter(cursor);
    if (cursor.accept("RENAME TO")) throw not_modelled("renaming a table");
    cursor.expect("SET OPTIONS");
    table_.description = read_description(cursor);
  }

  void apply(Project& project) {
    if (table_.schema.empty()) throw invalid_query("Cannot DROP last column in table " + table_.name.id());
    check_table(table_);
    set_rows(table_, project.state.database, {select_into(table_, values_, table_.from())});
    project.alter(table_);
  }

 private:
  Schema::iterator column(const std::string& name) {
    const Field* field = find_field(table_.schema, name);
    if (field == nullptr) throw invalid_query(formatted("Column not found in table {}: {}", table_.name.id(), name));
    return table_.schema.begin() + (field - table_.schema.data());
  }

  Schema::iterator ordinary_column(const std::string& name) {
    const auto is_it = [&](const std::string& other) { return same_name(other, name); };
    if ((table_.partitioning && is_it(table_.partitioning->column)) || std::ranges::any_of(table_.clustering, is_it)) {
      throw invalid_query(formatted("Cannot alter column {}, which is a partitioning or clustering column", name));
    }
    return column(name);
  }

  void check_unused(const std::string& name) const {
    if (find_field(table_.schema, name) != nullptr) throw invalid_query("Column already exists: " + name);
  }

  void add(Cursor& cursor) {
    const bool may_exist = cursor.accept("IF NOT EXISTS");
    const Field field = read_column(cursor);
    if (may_exist && find_field(table_.schema, field.name) != nullptr) return;
    check_unused(field.name);
    if (field.required()) throw invalid_query("Cannot add required fields to an existing schema");
    table_.schema.push_back(field);
  }

  void remove(Cursor& cursor) {
    const bool may_be_absent = cursor.accept("IF EXISTS");
    const auto name = cursor.name();
    if (may_be_absent && find_field(table_.schema, name) == nullptr) return;
    table_.schema.erase(ordinary_column(name));
    values_.erase(to_lower(name));
  }

  void rename(Cursor& cursor) {
    const bool may_be_absent = cursor.accept("IF EXISTS");
    const auto name = cursor.name();
    cursor.expect("TO");
    const auto new_name = cursor.name();
    if (may_be_absent && find_field(table_.schema, name) == nullptr) return;
    const auto field = ordinary_column(name);
    if (!same_name(name, new_name)) check_unused(new_name);
    field->name = new_name;
    const auto value = entry_of(values_, to_lower(name));
    values_.erase(to_lower(name));
    values_[to_lower(new_name)] = value;
  }

  void alter(Cursor& cursor) {
    const auto name = cursor.name();
    if (cursor.accept("SET OPTIONS")) {
      column(name)->description = read_description(cursor);
      return;
    }
    cursor.expect("SET DATA TYPE");
    const Field wider = cursor.type();
    const auto field = ordinary_column(name);
    if (!coerces(*field, wider)) {
      throw invalid_query(
          formatted("ALTER TABLE ALTER COLUMN SET DATA TYPE requires that the existing column type ({}) is assignable "
                    "to the new type ({})",
                    sql_type(*field), sql_type(wider)));
    }
    field->type = wider.type;
  }

  Table table_;
  TextMap values_;  // Where each column's values are stored.
};

void alter(const Session& session, Cursor& cursor, JobRecord& record) {
  if (read_kind(cursor)) throw not_modelled("ALTER VIEW");
  const TableName name = session.resolve(cursor.path());
  record.table = name.table;
  record.statement_type = "ALTER_TABLE";
  session.project.require("tables.update", name);
  check_kind(session.project.table(name), false);
  Alteration alteration(session.project.table(name));
  const Token& verb = cursor.peek();
  do {
    if (!cursor.peek().is(verb.text)) throw invalid_query("ALTER TABLE cannot mix different kinds of action");
    alteration.read_action(cursor);
  } while (cursor.accept(","));
  cursor.expect_end();
  alteration.apply(session.project);
}

}  // namespace

void run_ddl(const Session& session, Cursor cursor, JobRecord& record) {
  const Token& verb = cursor.take();
  if (verb.is("CREATE")) return create(session, cursor, record);
  if (verb.is("DROP")) return drop(session, cursor, record);
  alter(session, cursor, record);
}

}  // namespace millrace::sandbox::bigquery
