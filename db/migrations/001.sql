-- Times are milliseconds since 1970, and 0 for "not yet". States and verdicts are the API's words.
-- Large columns come last, so that reading the others does not touch them.
CREATE TABLE comparisons (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  state TEXT NOT NULL DEFAULT 'queued',
  verdict TEXT NOT NULL DEFAULT '',
  baseline TEXT NOT NULL,
  candidate TEXT NOT NULL,
  caller TEXT NOT NULL,
  created INTEGER NOT NULL,
  finished INTEGER NOT NULL DEFAULT 0,
  idempotency_key TEXT NOT NULL,
  submission TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX comparisons_by_key ON comparisons (caller, idempotency_key)
  WHERE idempotency_key != '';
CREATE INDEX comparisons_by_state ON comparisons (state);
CREATE INDEX comparisons_by_verdict ON comparisons (verdict);
CREATE INDEX comparisons_by_baseline ON comparisons (baseline);
CREATE INDEX comparisons_by_candidate ON comparisons (candidate);

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  comparison INTEGER NOT NULL REFERENCES comparisons,
  target TEXT NOT NULL,
  labels TEXT NOT NULL,
  isa TEXT NOT NULL,
  is_private INTEGER NOT NULL,
  is_current INTEGER NOT NULL DEFAULT 1,
  state TEXT NOT NULL DEFAULT 'queued',
  verdict TEXT NOT NULL DEFAULT '',
  cause TEXT NOT NULL DEFAULT '',
  reason TEXT NOT NULL DEFAULT '',
  failures INTEGER NOT NULL DEFAULT 0,
  lease TEXT NOT NULL DEFAULT '',
  runner_id TEXT NOT NULL DEFAULT '',
  runner TEXT NOT NULL DEFAULT '',
  ticket TEXT NOT NULL DEFAULT '',
  slurm_id TEXT NOT NULL DEFAULT '',
  is_in_slurm INTEGER NOT NULL DEFAULT 0,
  queued INTEGER NOT NULL,
  not_before INTEGER NOT NULL DEFAULT 0,
  started INTEGER NOT NULL DEFAULT 0,
  finished INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX jobs_by_comparison ON jobs (comparison);
CREATE UNIQUE INDEX current_jobs ON jobs (comparison, target) WHERE is_current;
CREATE INDEX open_jobs ON jobs (id) WHERE finished = 0;
CREATE INDEX jobs_in_slurm ON jobs (id) WHERE is_in_slurm;
CREATE INDEX jobs_by_ticket ON jobs (ticket) WHERE ticket != '';

CREATE TABLE files (
  job INTEGER NOT NULL REFERENCES jobs,
  name TEXT NOT NULL,
  is_report INTEGER NOT NULL,
  size INTEGER NOT NULL,
  created INTEGER NOT NULL,
  gzip BLOB NOT NULL,
  PRIMARY KEY (job, name)
) STRICT;
CREATE INDEX traces_by_age ON files (created) WHERE NOT is_report;

CREATE TABLE latest_speedups (
  target TEXT NOT NULL,
  workload TEXT NOT NULL,
  speedup REAL NOT NULL,
  PRIMARY KEY (target, workload)
) STRICT;

CREATE TABLE uploads (
  id TEXT PRIMARY KEY,
  is_private INTEGER NOT NULL,
  created INTEGER NOT NULL,
  saved TEXT NOT NULL
) STRICT;

CREATE TABLE tokens (
  name TEXT NOT NULL,
  scopes TEXT NOT NULL,
  created INTEGER NOT NULL,
  revoked INTEGER NOT NULL DEFAULT 0,
  sha256 TEXT NOT NULL UNIQUE
) STRICT;
CREATE UNIQUE INDEX live_tokens ON tokens (name) WHERE revoked = 0;
