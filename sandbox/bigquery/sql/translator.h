#pragma once

#include <set>
#include <string>
#include <vector>

#include "sandbox/bigquery/project/project.h"
#include "sandbox/bigquery/sql/cursor.h"

namespace millrace::sandbox::bigquery {

// Where SQL runs.
struct Session {
  Project& project;
  std::string default_dataset;
  std::string location;  // Empty for anywhere.
  bool dry_run = false;

  // Throws Refusal unless the dataset exists in this location.
  [[nodiscard]] TableName resolve(const std::vector<std::string>& path) const;
};

struct TableRead {
  Table table;
  std::string alias;
  Tokens filter;
};

// Turns GoogleSQL queries and expressions into DuckDB's, token by token, and notes what they read. It refuses what only
// DuckDB would take, and leaves the rest of the grammar to DuckDB. The tokens must outlive it.
class Translator {
 public:
  explicit Translator(Session session) : session_(std::move(session)) {}

  std::string translate(Tokens tokens);
  // The query of a view, whose tables need their dataset.
  std::string translate_view(const Table& view);
  // Takes a table, view, subquery or UNNEST, with its alias.
  std::string from_item(Cursor& cursor);

  void note_read(TableRead read) { reads_.push_back(std::move(read)); }
  [[nodiscard]] const std::vector<TableRead>& reads() const { return reads_; }
  [[nodiscard]] bool mentions(const std::string& column) const;

 private:
  std::string step(Cursor& cursor);
  std::string keyword(Cursor& cursor);
  std::string word(Cursor& cursor);
  std::string call(const std::string& function, Tokens arguments);
  std::string cast(const char* function, Tokens inner);
  std::string record(Tokens members);
  std::string unnest(Cursor& cursor);

  Session session_;
  std::vector<TableRead> reads_;
  std::set<std::string> names_;  // In lower case, and "*".
  std::set<std::string> subquery_names_;
  std::vector<std::vector<Token>> view_tokens_;
  int view_depth_ = 0;
};

}  // namespace millrace::sandbox::bigquery
