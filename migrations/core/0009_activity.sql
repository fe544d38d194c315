CREATE TABLE `activity_blocks` (
	`id` integer PRIMARY KEY NOT NULL,
	`segment` integer NOT NULL,
	`last_seq` integer NOT NULL,
	`calls` integer NOT NULL,
	`first_time` integer,
	`last_time` integer
);
--> statement-breakpoint
CREATE INDEX `activity_blocks_by_segment` ON `activity_blocks` (`segment`);--> statement-breakpoint
CREATE TABLE `activity_columns` (
	`block_id` integer NOT NULL,
	`name` text NOT NULL,
	`data` blob NOT NULL,
	PRIMARY KEY(`block_id`, `name`),
	FOREIGN KEY (`block_id`) REFERENCES `activity_blocks`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `guarded_calls` (
	`decision_seq` integer PRIMARY KEY NOT NULL,
	`call_seq` integer NOT NULL,
	FOREIGN KEY (`decision_seq`) REFERENCES `events`(`seq`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `guard_decisions` ON `events` (`thread_id`) WHERE kind = 'record' AND tool = 'guard';--> statement-breakpoint
CREATE TRIGGER activity_call_changed AFTER UPDATE OF tool, summary, outcome, reason, counted, effects ON events
WHEN old.kind = 'call' AND (old.tool, old.summary, old.outcome, old.reason, old.counted, old.effects)
  IS NOT (new.tool, new.summary, new.outcome, new.reason, new.counted, new.effects) BEGIN
  DELETE FROM activity_blocks WHERE segment = old.seq / 16384 AND last_seq >= old.seq;
END;
--> statement-breakpoint
CREATE TRIGGER activity_call_removed AFTER DELETE ON events WHEN old.kind = 'call' BEGIN
  DELETE FROM activity_blocks WHERE segment = old.seq / 16384 AND last_seq >= old.seq;
END;
--> statement-breakpoint
CREATE TRIGGER activity_thread_moved AFTER UPDATE OF session_id ON threads WHEN old.session_id IS NOT new.session_id BEGIN
  DELETE FROM activity_blocks WHERE segment IN (SELECT seq / 16384 FROM events WHERE thread_id = old.id);
END;
--> statement-breakpoint
CREATE TRIGGER activity_project_changed AFTER UPDATE OF project ON sessions WHEN old.project IS NOT new.project BEGIN
  DELETE FROM activity_blocks WHERE segment IN (
    SELECT seq / 16384 FROM threads CROSS JOIN events ON thread_id = threads.id WHERE session_id = old.id);
END;
