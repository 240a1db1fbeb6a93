-- Who asked for each job, and when: a rerun has its own. Nobody knows who asked for earlier reruns.
ALTER TABLE jobs ADD COLUMN caller TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN created INTEGER NOT NULL DEFAULT 0;
UPDATE jobs SET created = queued;
UPDATE jobs SET (caller, created) = (SELECT caller, created FROM comparisons WHERE id = comparison)
  WHERE id IN (SELECT min(id) FROM jobs GROUP BY comparison, target);

-- Its error is about a version, and so cannot quote a private workload.
ALTER TABLE jobs ADD COLUMN is_reason_public INTEGER NOT NULL DEFAULT 0;

-- The history is filled in again, now with the workloads that broke.
UPDATE jobs SET is_in_history = 0 WHERE state = 'done' AND NOT is_search;
