
CREATE TABLE passwords (owner TEXT PRIMARY KEY, hash TEXT NOT NULL);

CREATE TABLE passes (
  id TEXT PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, role TEXT NOT NULL, created_at BIGINT NOT NULL,
  expires_at BIGINT, secret_hash TEXT NOT NULL UNIQUE);
