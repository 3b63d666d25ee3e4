-- Days count from 1970-01-01, and instants are microseconds from its start, UTC.

CREATE TABLE leases (transfer TEXT PRIMARY KEY, writer TEXT NOT NULL, epoch BIGINT NOT NULL);

CREATE TABLE attempts (
  sequence INTEGER PRIMARY KEY, transfer TEXT NOT NULL, location TEXT NOT NULL, table_name TEXT NOT NULL,
  run_id TEXT NOT NULL, intent TEXT NOT NULL, from_day INTEGER, to_day INTEGER, definition TEXT NOT NULL,
  accounts TEXT NOT NULL, owed INTEGER NOT NULL, interrupted INTEGER NOT NULL);

CREATE TABLE claims (
  location TEXT NOT NULL, table_name TEXT NOT NULL, account TEXT NOT NULL, transfer TEXT NOT NULL,
  connection TEXT NOT NULL, start_day INTEGER NOT NULL,
  PRIMARY KEY (location, table_name, account));

CREATE TABLE spans (
  location TEXT NOT NULL, table_name TEXT NOT NULL, account TEXT NOT NULL, first_day INTEGER NOT NULL,
  last_day INTEGER NOT NULL, definition TEXT NOT NULL, run_id TEXT NOT NULL, fetched_at BIGINT NOT NULL,
  fetched_on INTEGER NOT NULL, settled INTEGER NOT NULL, emptied INTEGER NOT NULL,
  PRIMARY KEY (location, table_name, account, first_day));

CREATE TABLE parts (
  id TEXT PRIMARY KEY, transfer TEXT NOT NULL, commit_id TEXT, location TEXT NOT NULL, table_name TEXT NOT NULL,
  account TEXT NOT NULL, first_day INTEGER NOT NULL, last_day INTEGER NOT NULL, definition TEXT NOT NULL,
  run_id TEXT NOT NULL, fetched_at BIGINT NOT NULL, fetched_on INTEGER NOT NULL, settled TEXT NOT NULL,
  answered TEXT NOT NULL, row_count BIGINT NOT NULL, byte_count BIGINT NOT NULL, diagnostics TEXT NOT NULL);

CREATE TABLE pending_commits (
  id TEXT PRIMARY KEY, transfer TEXT NOT NULL, location TEXT NOT NULL, table_name TEXT NOT NULL,
  whole_accounts INTEGER NOT NULL, dropped_accounts TEXT NOT NULL);

CREATE TABLE last_commits (
  location TEXT NOT NULL, table_name TEXT NOT NULL, commit_id TEXT NOT NULL, PRIMARY KEY (location, table_name));

CREATE TABLE quota_blocks (scope TEXT PRIMARY KEY, blocked_until BIGINT NOT NULL);
