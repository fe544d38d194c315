-- One row for each runner that is silent now. `heard_at` tells one silence from the next.
-- `due_at` is when its notification may be tried, and null once that is delivered. `claim` names the run that is trying.
CREATE TABLE edge_silences (
  workspace TEXT NOT NULL,
  runner TEXT NOT NULL,
  heard_at INTEGER NOT NULL,
  due_at INTEGER,
  claim TEXT,
  PRIMARY KEY (workspace, runner)
) STRICT, WITHOUT ROWID;
