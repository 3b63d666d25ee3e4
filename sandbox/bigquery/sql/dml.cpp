#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "sandbox/bigquery/project/writes.h"
#include "sandbox/bigquery/sql/cost.h"
#include "sandbox/bigquery/sql/statements.h"

namespace millrace::sandbox::bigquery {
namespace {

using Kind = Token::Kind;

// A literal takes the type of its column more freely than other values do.
bool literal_fits(Tokens value, const Field& column) {
  if (value.size() == 2 && value[0].is("-")) value = value.subspan(1);
  if (value.size() != 1) return false;
  if (value[0].is("NULL")) return true;
  if (value[0].kind == Kind::number) return column.type.ends_with("NUMERIC");
  return value[0].kind == Kind::string && (column.type.starts_with("DATE") || column.type.starts_with("TIME"));
}

// `expressions` are those of the values, or empty if they are not known.
void check_types(const Schema& values, const std::vector<Tokens>& expressions, const Schema& columns) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Field& column = columns[index % columns.size()];
    if (coerces(values[index], column)) continue;
    if (expressions.size() == values.size() && literal_fits(expressions[index], column)) continue;
    throw invalid_query(formatted("Value has type {} which cannot be inserted into column {}, which has type {}",
                                  sql_type(values[index]), column.name, sql_type(column)));
  }
}

void check_count(std::size_t values, const Schema& columns) {
  if (values != columns.size()) {
    throw invalid_query(formatted("Inserted row has wrong column count; Has {}, expected {}", values, columns.size()));
  }
}

std::vector<Tokens> select_list(Tokens query) {
  Cursor cursor(query);
  cursor.until("SELECT");
  if (!cursor.accept("SELECT")) return {};
  auto items = split_at(cursor.until("FROM UNION"), ",");
  for (Tokens& item : items) item = Cursor(item).until("AS");
  return items;
}

// Every DML statement takes some rows out of its table and puts some in.
class Dml {
 public:
  Dml(const Session& session, Cursor& cursor) : session_(session), cursor_(cursor) {
    const TableName name = session.resolve(cursor.path());
    session.project.require("tables.updateData", name);
    table_ = session.project.table(name);
    if (table_.view_query)
      throw invalid_query(formatted("DML over table {} is not supported: it is a view", name.id()));
    if (!session.project.options.has_billing) {
      throw Refusal(403, "billingNotEnabled",
                    "Billing has not been enabled for this project. Enable billing at "
                    "https://console.cloud.google.com/billing. DML queries are not allowed in the free tier. Set up a "
                    "billing account to remove this restriction.");
    }
    alias_ = cursor.peek().is("VALUES") ? name.table : cursor.alias(name.table);
  }

  void read_insert() {
    const Schema columns = read_columns();
    if (cursor_.accept("VALUES")) return add_values(columns, "");
    const Tokens tokens = cursor_.rest();
    const auto query = source_.translate(tokens);
    const Schema values = database().describe(query);
    check_count(values.size(), columns);
    check_types(values, select_list(tokens), columns);
    added_.push_back(select_into(table_, by_position(columns), '(' + query + ')'));
  }

  void read_delete() {
    if (cursor_.done()) throw invalid_query("DELETE must have a WHERE clause");
    cursor_.expect("WHERE");
    remove_where(cursor_.rest());
  }

  void read_update() {
    cursor_.expect("SET");
    const Tokens assignments = cursor_.until("FROM WHERE");
    if (cursor_.peek().is("FROM")) throw not_modelled("UPDATE with FROM");
    if (!cursor_.accept("WHERE")) throw invalid_query("UPDATE must have a WHERE clause");
    remove_where(cursor_.rest());
    const auto from = formatted("{} WHERE {}", table_.from(alias_), condition_);
    TextMap values = same_columns(table_.schema);
    for (const Tokens assignment : split_at(assignments, ",")) {
      Cursor cursor(assignment);
      const Field& assigned = column(cursor.path().back());
      cursor.expect("=");
      const Tokens value = cursor.rest();
      const auto& sql = values[to_lower(assigned.name)] = target_.translate(value);
      check_types(database().describe(formatted("SELECT {} FROM {}", sql, from)), {value}, {assigned});
    }
    added_.push_back(select_into(table_, values, from));
    updates_ = true;
  }

  void read_merge() {
    cursor_.expect("USING");
    const auto source = source_.from_item(cursor_);
    cursor_.expect("ON");
    if (!cursor_.accept("FALSE")) throw not_modelled("MERGE with a condition other than FALSE");
    cursor_.expect("WHEN NOT MATCHED");
    if (cursor_.accept("BY SOURCE")) {
      remove_where(cursor_.accept("AND") ? cursor_.until("THEN") : Tokens{});
      cursor_.expect("THEN DELETE");
      if (!cursor_.accept("WHEN NOT MATCHED")) return;
    }
    cursor_.accept("BY TARGET");
    const auto filter = cursor_.accept("AND") ? source_.translate(cursor_.until("THEN")) : "true";
    cursor_.expect("THEN INSERT");
    const Schema columns = read_columns();
    cursor_.expect("VALUES");
    add_values(columns, formatted(" FROM {} WHERE {}", source, filter));
  }

  void apply(JobRecord& record) {
    cursor_.expect_end();
    auto queries = added_;
    queries.insert(queries.begin(),
                   select_into(table_, same_columns(table_.schema),
                               formatted("{} WHERE ({}) IS NOT TRUE", table_.from(alias_), condition_)));
    const auto removed = count_by_partition(table_, database(), alias_, condition_);
    Table after = table_;
    set_rows(after, session_.project.state.database, queries);
    const auto changed = changed_partitions(table_, removed, after);
    session_.project.spend(Quota::dml_statements, table_);

    Cost cost(session_);
    cost.add_reference(table_);
    cost.add_reads(source_);
    cost.add_reads(target_);
    if (removes_) std::ranges::for_each(changed, [&](const auto& partition) { cost.add_rewrite(table_, partition); });
    cost.charge_to(record);
    add_partitions(record.partitions_touched, changed);
    record.table = table_.name.table;
    (updates_ ? record.rows_updated : record.rows_deleted) += total_of(removed);
    if (!updates_) record.rows_inserted += after.row_count() - table_.row_count() + total_of(removed);
    session_.project.update(std::move(after));
  }

 private:
  [[nodiscard]] Database& database() const { return session_.project.database(); }

  [[nodiscard]] const Field& column(const std::string& name) const {
    const Field* field = find_field(table_.schema, name);
    if (field == nullptr)
      throw invalid_query(formatted("Column {} is not present in table {}", name, table_.name.id()));
    return *field;
  }

  Schema read_columns() {
    const Token& list = cursor_.peek();
    if (list.kind != Kind::parentheses || Cursor(list.inner).peek().is_any("SELECT WITH")) return table_.schema;
    Schema columns;
    Cursor names(cursor_.parentheses());
    do {
      const Field& field = column(names.name());
      if (find_field(columns, field.name) != nullptr) throw invalid_query("INSERT has columns with duplicate name");
      columns.push_back(field);
    } while (names.accept(","));
    names.expect_end();
    return columns;
  }

  void add_values(const Schema& columns, const std::string& from) {
    std::vector<Tokens> expressions;
    std::vector<std::string> rows;
    do {
      const Tokens row = cursor_.parentheses();
      const auto values = split_at(row, ",");
      check_count(values.size(), columns);
      expressions.append_range(values);
      rows.push_back(source_.translate(row));
      added_.push_back(select_into(table_, by_position(columns), formatted("(SELECT {}{})", rows.back(), from)));
    } while (from.empty() && cursor_.accept(","));
    check_types(database().describe(formatted("SELECT {}{}", join(rows, ", "), from)), expressions, columns);
  }

  // With no condition, every row.
  void remove_where(Tokens condition) {
    if (condition.empty() && !cursor_.peek(-1).is("SOURCE")) throw cursor_.unexpected();
    session_.project.require("tables.getData", table_.name);
    condition_ = condition.empty() ? "true" : target_.translate(condition);
    target_.note_read({table_, alias_, condition});
    removes_ = true;
  }

  const Session& session_;
  Cursor& cursor_;
  Table table_;
  std::string alias_;
  Translator target_{session_};
  Translator source_{session_};
  std::string condition_ = "false";
  std::vector<std::string> added_;
  bool removes_ = false;
  bool updates_ = false;
};

}  // namespace

void run_dml(const Session& session, Cursor cursor, JobRecord& record) {
  struct Verb {
    const char* name;
    const char* optional_word;
    void (Dml::*read)();
  };
  for (const Verb& verb : {Verb{"INSERT", "INTO", &Dml::read_insert}, Verb{"DELETE", "FROM", &Dml::read_delete},
                           Verb{"UPDATE", "", &Dml::read_update}, Verb{"MERGE", "INTO", &Dml::read_merge}}) {
    if (!cursor.accept(verb.name)) continue;
    record.statement_type = verb.name;
    cursor.accept(verb.optional_word);
    Dml dml(session, cursor);
    (dml.*verb.read)();
    return dml.apply(record);
  }
}

}  // namespace millrace::sandbox::bigquery
