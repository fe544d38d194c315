-- Bounds on the control plane: on the rows that a claim or a look-up reads, and on what one row may hold.

CREATE INDEX control_commands_by_state ON control_commands (workspace, state, runner);

CREATE INDEX control_commands_by_claim ON control_commands (workspace, claim_key, claimed_by) WHERE claim_key IS NOT NULL;

CREATE INDEX control_commands_by_finding ON control_commands (workspace, finding) WHERE finding IS NOT NULL;

-- The routes refuse these first, and with a better error. The triggers hold for any other writer of the database.
CREATE TRIGGER edge_runner_bounded BEFORE UPDATE OF heartbeat, snapshot ON control_runners
WHEN length(new.heartbeat) > 16384 OR length(new.snapshot) > 16384 BEGIN
  SELECT raise(ABORT, 'A heartbeat or a snapshot is past its bound');
END;

CREATE TRIGGER edge_command_bounded BEFORE INSERT ON control_commands WHEN length(new.payload) > 16384 BEGIN
  SELECT raise(ABORT, 'A command is past its bound');
END;
