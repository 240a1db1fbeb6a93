-- A search is stored as a comparison of its first and last version, with one job.
ALTER TABLE comparisons ADD COLUMN task TEXT NOT NULL DEFAULT 'compare';
CREATE INDEX searches ON comparisons (id) WHERE task != 'compare';
ALTER TABLE jobs ADD COLUMN is_search INTEGER NOT NULL DEFAULT 0;
-- It gives way to all other jobs.
ALTER TABLE jobs ADD COLUMN is_background INTEGER NOT NULL DEFAULT 0;

-- What each [[nightly]] has started and told. `state` is JSON.
CREATE TABLE nightlies (
  repository TEXT PRIMARY KEY,
  state TEXT NOT NULL
) STRICT;
