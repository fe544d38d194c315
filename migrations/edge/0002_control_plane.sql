-- The coordinator: runners, commands, and which machine owns what.

-- Each runner's latest heartbeat and snapshot, as JSON. Of each, `_at` is when it arrived and `_time` when the runner
-- says that it was made. `heard_at` also counts the heartbeats that came too late to be kept.
CREATE TABLE control_runners (
  workspace TEXT NOT NULL,
  name TEXT NOT NULL,
  heard_at INTEGER NOT NULL,
  heartbeat TEXT,
  heartbeat_at INTEGER,
  heartbeat_time INTEGER,
  snapshot TEXT,
  snapshot_at INTEGER,
  snapshot_time INTEGER,
  audit_head TEXT,
  audit_alarm TEXT,
  PRIMARY KEY (workspace, name)
) STRICT, WITHOUT ROWID;

-- A row may still say `running` after its lease has run out: reads work out what that made of it.
CREATE TABLE control_commands (
  n INTEGER PRIMARY KEY,
  workspace TEXT NOT NULL,
  id TEXT NOT NULL,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  runner TEXT,
  finding TEXT,
  payload TEXT NOT NULL,
  queued_by TEXT NOT NULL,
  queued_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  idempotency_key TEXT,
  request_hash TEXT NOT NULL,
  claimed_by TEXT,
  claim_key TEXT,
  attempts INTEGER NOT NULL DEFAULT 0,
  lease TEXT,
  lease_expires_at INTEGER,
  detail TEXT
) STRICT;

CREATE UNIQUE INDEX control_commands_by_id ON control_commands (workspace, id);

CREATE UNIQUE INDEX control_commands_by_key ON control_commands (workspace, idempotency_key) WHERE idempotency_key IS NOT NULL;

-- The machine that an asset or a finding belongs to. The key decides between two labelled tokens that both want it.
CREATE TABLE control_owners (
  workspace TEXT NOT NULL,
  id TEXT NOT NULL,
  runner TEXT NOT NULL,
  taken_at INTEGER NOT NULL,
  PRIMARY KEY (workspace, id)
) STRICT, WITHOUT ROWID;
