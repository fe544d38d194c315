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
CREATE TABLE `agent_servers` (
	`id` integer PRIMARY KEY NOT NULL,
	`item` text NOT NULL,
	`entity` text NOT NULL,
	`kind` text NOT NULL,
	`target` text,
	`version` text,
	`wanted` text,
	`enabled` integer NOT NULL,
	`valid_from` integer NOT NULL,
	`last_seen` integer NOT NULL,
	`valid_to` integer,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `agent_servers_by_entity` ON `agent_servers` (`entity`);--> statement-breakpoint
CREATE INDEX `agent_servers_by_revision` ON `agent_servers` (`revision`);--> statement-breakpoint
CREATE TABLE `configured_items` (
	`id` text PRIMARY KEY NOT NULL,
	`runtime` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`scope` text NOT NULL,
	`home` text NOT NULL,
	`project` text,
	`file` text NOT NULL,
	`plugin` text,
	`enabled` integer NOT NULL,
	`command` text,
	`argv` text,
	`url` text,
	`version` text,
	`digest` text NOT NULL,
	`baseline` integer NOT NULL,
	`first_seen` integer NOT NULL,
	`changed_at` integer,
	`removed_at` integer,
	`revision` integer NOT NULL,
	`stamp` text DEFAULT '' NOT NULL,
	`analyser` integer DEFAULT 0 NOT NULL,
	`effects_digest` text DEFAULT '' NOT NULL,
	`record` text
);
--> statement-breakpoint
CREATE INDEX `configured_items_by_revision` ON `configured_items` (`revision`);--> statement-breakpoint
CREATE TABLE `configured_places` (
	`id` text PRIMARY KEY NOT NULL,
	`runtime` text NOT NULL,
	`home` text NOT NULL,
	`project` text,
	`file` text,
	`digest` text,
	`record` text
);
--> statement-breakpoint
CREATE TABLE `exposed_secrets` (
	`id` text PRIMARY KEY NOT NULL,
	`kind` text NOT NULL,
	`name` text,
	`state` text NOT NULL,
	`marked_at` integer,
	`reopened` integer NOT NULL,
	`opened_run` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `guarded_calls` (
	`decision_seq` integer PRIMARY KEY NOT NULL,
	`call_seq` integer NOT NULL,
	FOREIGN KEY (`decision_seq`) REFERENCES `events`(`seq`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `secret_sightings` (
	`event_id` text NOT NULL,
	`source` text NOT NULL,
	`fingerprint` text NOT NULL,
	`time` integer NOT NULL,
	`runtime` text NOT NULL,
	`session` text,
	`origin` text,
	`model` text,
	`provider` text,
	`sent_to` text,
	`outcome` text,
	`locator` text NOT NULL,
	`seq` integer NOT NULL,
	`provisional` integer NOT NULL,
	PRIMARY KEY(`event_id`, `source`, `fingerprint`)
);
--> statement-breakpoint
CREATE INDEX `sightings_by_value` ON `secret_sightings` (`fingerprint`,`time`);--> statement-breakpoint
CREATE INDEX `sightings_by_time` ON `secret_sightings` (`time`);--> statement-breakpoint
CREATE TABLE `secret_values` (
	`fingerprint` text PRIMARY KEY NOT NULL,
	`secret_id` text NOT NULL,
	`part` text NOT NULL,
	`shape` text,
	FOREIGN KEY (`secret_id`) REFERENCES `exposed_secrets`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `secret_values_by_secret` ON `secret_values` (`secret_id`);--> statement-breakpoint
CREATE TABLE `server_calls` (
	`session_id` integer NOT NULL,
	`entity` text NOT NULL,
	`unknown_name` text,
	`calls` integer NOT NULL,
	`first_seen` integer NOT NULL,
	`last_seen` integer NOT NULL,
	`revision` integer NOT NULL,
	PRIMARY KEY(`session_id`, `entity`),
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `server_calls_by_entity` ON `server_calls` (`entity`);--> statement-breakpoint
CREATE INDEX `server_calls_by_revision` ON `server_calls` (`revision`);--> statement-breakpoint
ALTER TABLE `sessions` ADD `provider` text;--> statement-breakpoint
CREATE INDEX `guard_decisions` ON `events` (`thread_id`) WHERE kind = 'record' AND tool = 'guard';--> statement-breakpoint
CREATE INDEX `capability_uses` ON `events` (`thread_id`) WHERE CASE kind WHEN 'call' THEN instr(tool, '__') OR tool IN ('Skill', 'skill', 'activate_skill') OR instr(summary, '/SKILL.md') WHEN 'prompt' THEN instr(summary, '<command-name>') OR instr(summary, '<skill>') END;
--> statement-breakpoint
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
