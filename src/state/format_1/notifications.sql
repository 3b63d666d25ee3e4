CREATE TABLE watches (subject TEXT PRIMARY KEY, fresh_at BIGINT, schedule TEXT NOT NULL);

CREATE TABLE incidents (subject TEXT NOT NULL, incident TEXT NOT NULL, PRIMARY KEY (subject, incident));

CREATE TABLE outbox (
  channel TEXT NOT NULL, sequence BIGINT NOT NULL, id TEXT NOT NULL, document TEXT NOT NULL, queued_at BIGINT NOT NULL,
  attempts INTEGER NOT NULL, due_at BIGINT NOT NULL,
  PRIMARY KEY (channel, sequence));
