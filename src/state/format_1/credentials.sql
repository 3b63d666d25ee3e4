-- A binding names the platform and the hosts that something was given for.

CREATE TABLE credentials (
  connection TEXT PRIMARY KEY, binding TEXT NOT NULL, key_id TEXT NOT NULL, sealed TEXT NOT NULL);

-- Of tokens that are in millrace.yaml.
CREATE TABLE token_expiries (token_hash TEXT PRIMARY KEY, asked_at BIGINT NOT NULL, expires_at BIGINT);

CREATE TABLE client_links (
  connection TEXT PRIMARY KEY, token_hash TEXT NOT NULL UNIQUE, binding TEXT NOT NULL, expires_at BIGINT NOT NULL);

CREATE TABLE authorisations (
  sequence INTEGER PRIMARY KEY, state_hash TEXT NOT NULL UNIQUE, connection TEXT NOT NULL, binding TEXT NOT NULL,
  redirect_uri TEXT NOT NULL, link_hash TEXT NOT NULL, expires_at BIGINT NOT NULL, taken INTEGER NOT NULL,
  outcome TEXT NOT NULL);
