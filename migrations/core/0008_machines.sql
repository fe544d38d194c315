-- What the coordinator knows of a machine apart from its latest report. It outlasts a retirement.

-- `assets` lists the asset of each data folder that has reported under this name, as JSON, and `asset` is the latest.
-- `replaced_at` is when that last changed, and `returns` how often it changed back to an earlier one.
-- `replaced_acknowledged` is an operator's acknowledgement of that last change, as JSON.
-- `refusal` is the last record that it sent and that was another machine's, as JSON.
-- While it is retired, `audit_head` and `audit_alarm` keep what `control_runners` had.
CREATE TABLE control_machines (
  workspace TEXT NOT NULL,
  name TEXT NOT NULL,
  asset TEXT,
  assets TEXT NOT NULL DEFAULT '[]',
  replaced_at INTEGER,
  replaced_acknowledged TEXT,
  returns INTEGER NOT NULL DEFAULT 0,
  refusal TEXT,
  retired_at INTEGER,
  retired_by TEXT,
  audit_head TEXT,
  audit_alarm TEXT,
  PRIMARY KEY (workspace, name)
) STRICT, WITHOUT ROWID;
