CREATE TABLE standings (
  transfer TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, schedule TEXT NOT NULL, next_due BIGINT, missing_since BIGINT,
  paused_at BIGINT, pause_reason TEXT, strikes INTEGER NOT NULL, setup TEXT NOT NULL);
CREATE INDEX standings_due ON standings (next_due) WHERE paused_at IS NULL AND missing_since IS NULL;

CREATE TABLE jobs (
  sequence INTEGER PRIMARY KEY, run_id TEXT NOT NULL UNIQUE, transfer TEXT NOT NULL, table_keys TEXT NOT NULL,
  intent TEXT NOT NULL, from_day INTEGER, to_day INTEGER, type TEXT NOT NULL, scheduled_for BIGINT,
  queued_at BIGINT NOT NULL, consent TEXT NOT NULL, gave_way INTEGER NOT NULL, crashes INTEGER NOT NULL);
CREATE INDEX jobs_by_transfer ON jobs (transfer, sequence);
