-- Lists read the columns. Only one run's own page reads its document, which holds every table and account.
CREATE TABLE runs (
  sequence INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, transfer TEXT NOT NULL, type TEXT NOT NULL,
  status TEXT NOT NULL, started_at BIGINT NOT NULL, finished_at BIGINT, scheduled_for BIGINT,
  interrupted INTEGER NOT NULL, rows_fetched BIGINT NOT NULL, rows_deleted BIGINT NOT NULL,
  rows_inserted BIGINT NOT NULL, api_calls BIGINT NOT NULL, bytes_billed BIGINT NOT NULL, errors BIGINT NOT NULL,
  warnings BIGINT NOT NULL, first_error TEXT, cancel_requested INTEGER NOT NULL DEFAULT 0, document TEXT NOT NULL);
CREATE INDEX runs_by_transfer ON runs (transfer, sequence, started_at);
CREATE INDEX runs_by_status ON runs (status, sequence);
CREATE INDEX runs_by_transfer_and_status ON runs (transfer, status, sequence);
