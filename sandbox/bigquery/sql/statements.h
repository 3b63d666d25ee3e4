#pragma once

#include <string>

#include "sandbox/bigquery/sql/translator.h"

// GoogleSQL statements. Each takes effect whole, or throws Refusal and changes nothing. What it did is added to the
// job.
namespace millrace::sandbox::bigquery {

// Those before a failed one stay done.
void run_script(const Session& session, const std::string& sql, Job& job);

// Fills in the schema of a view from its query.
void describe_view(Project& project, Table& view);

// ---- One statement, from its first word

// INSERT, UPDATE, DELETE or MERGE.
void run_dml(const Session& session, Cursor cursor, JobRecord& record);
// CREATE, ALTER or DROP.
void run_ddl(const Session& session, Cursor cursor, JobRecord& record);

// DuckDB's positional references, "#1", by column name in lower case.
TextMap by_position(const Schema& columns);

}  // namespace millrace::sandbox::bigquery
