CREATE TABLE `alerts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`finding_id` text NOT NULL,
	`severity` text NOT NULL,
	`title` text NOT NULL,
	`time` integer NOT NULL,
	`revision` integer NOT NULL,
	FOREIGN KEY (`finding_id`) REFERENCES `findings`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `alerts_by_finding` ON `alerts` (`finding_id`);--> statement-breakpoint
CREATE INDEX `alerts_by_revision` ON `alerts` (`revision`);--> statement-breakpoint
CREATE TABLE `analyser_memories` (
	`thread_id` integer PRIMARY KEY NOT NULL,
	`memory` text NOT NULL,
	FOREIGN KEY (`thread_id`) REFERENCES `threads`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `audit_entries` (
	`seq` integer PRIMARY KEY NOT NULL,
	`time` integer NOT NULL,
	`actor` text NOT NULL,
	`action` text NOT NULL,
	`subject` text NOT NULL,
	`detail` text NOT NULL,
	`hash` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `audit_entries_by_subject` ON `audit_entries` (`subject`);--> statement-breakpoint
CREATE TABLE `cursors` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `detector_states` (
	`thread_id` integer PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	FOREIGN KEY (`thread_id`) REFERENCES `threads`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`thread_id` integer NOT NULL,
	`kind` text NOT NULL,
	`time` integer NOT NULL,
	`tool` text NOT NULL,
	`summary` text NOT NULL,
	`outcome` text NOT NULL,
	`reason` text,
	`counted` integer NOT NULL,
	`refers_to` text,
	`locator` text NOT NULL,
	`effects` text,
	`analyser` integer NOT NULL,
	`read_at` integer NOT NULL,
	`held` integer NOT NULL,
	FOREIGN KEY (`thread_id`) REFERENCES `threads`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `events_by_thread` ON `events` (`thread_id`);--> statement-breakpoint
CREATE INDEX `prompts_by_thread` ON `events` (`thread_id`) WHERE kind = 'prompt';--> statement-breakpoint
CREATE INDEX `held_events` ON `events` (`time`) WHERE held = 1;--> statement-breakpoint
CREATE TABLE `evidence` (
	`finding_id` text NOT NULL,
	`seq` integer NOT NULL,
	`event_id` text NOT NULL,
	`kind` text NOT NULL,
	`time` integer NOT NULL,
	`tool` text NOT NULL,
	`summary` text NOT NULL,
	`outcome` text NOT NULL,
	`reason` text,
	`locator` text NOT NULL,
	`weight` integer NOT NULL,
	PRIMARY KEY(`finding_id`, `seq`),
	FOREIGN KEY (`finding_id`) REFERENCES `findings`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `evidence_by_event` ON `evidence` (`event_id`);--> statement-breakpoint
CREATE TABLE `finding_history` (
	`id` integer PRIMARY KEY NOT NULL,
	`finding_id` text NOT NULL,
	`time` integer NOT NULL,
	`actor` text NOT NULL,
	`action` text NOT NULL,
	`from_value` text,
	`to_value` text,
	FOREIGN KEY (`finding_id`) REFERENCES `findings`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `finding_history_by_finding` ON `finding_history` (`finding_id`);--> statement-breakpoint
CREATE TABLE `finding_rules` (
	`finding_id` text NOT NULL,
	`rule` text NOT NULL,
	`seq` integer NOT NULL,
	`severity` text NOT NULL,
	`headline` text NOT NULL,
	`wording` text NOT NULL,
	PRIMARY KEY(`finding_id`, `rule`),
	FOREIGN KEY (`finding_id`) REFERENCES `findings`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `findings` (
	`id` text PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`severity` text NOT NULL,
	`status` text NOT NULL,
	`disposition` text NOT NULL,
	`runtime` text NOT NULL,
	`session` text,
	`session_key` text,
	`thread_id` integer,
	`first_seq` integer,
	`first_seen` integer NOT NULL,
	`last_seen` integer NOT NULL,
	`asked` text,
	`last_run` integer NOT NULL,
	`revision` integer NOT NULL,
	FOREIGN KEY (`thread_id`) REFERENCES `threads`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `findings_by_thread` ON `findings` (`thread_id`,`first_seq`);--> statement-breakpoint
CREATE INDEX `findings_by_session` ON `findings` (`session`,`runtime`);--> statement-breakpoint
CREATE INDEX `findings_by_state` ON `findings` (`severity`,`status`,`disposition`);--> statement-breakpoint
CREATE INDEX `findings_by_run` ON `findings` (`last_run`);--> statement-breakpoint
CREATE INDEX `findings_by_revision` ON `findings` (`revision`);--> statement-breakpoint
CREATE TABLE `matches` (
	`event_id` text NOT NULL,
	`rule` text NOT NULL,
	`finding_id` text NOT NULL,
	`seq` integer NOT NULL,
	`time` integer NOT NULL,
	`severity` text NOT NULL,
	`headline` text NOT NULL,
	`effect` text NOT NULL,
	`mended` integer DEFAULT false NOT NULL,
	PRIMARY KEY(`event_id`, `rule`),
	FOREIGN KEY (`finding_id`) REFERENCES `findings`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `matches_by_finding` ON `matches` (`finding_id`,`seq`);--> statement-breakpoint
CREATE TABLE `meta` (
	`key` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `notes` (
	`id` integer PRIMARY KEY NOT NULL,
	`finding_id` text NOT NULL,
	`author` text NOT NULL,
	`text` text NOT NULL,
	`time` integer NOT NULL,
	FOREIGN KEY (`finding_id`) REFERENCES `findings`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `notes_by_finding` ON `notes` (`finding_id`);--> statement-breakpoint
CREATE TABLE `seen` (
	`id` text PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL,
	`analyser` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` integer PRIMARY KEY NOT NULL,
	`runtime` text NOT NULL,
	`session` text NOT NULL,
	`key` text,
	`parent` text,
	`first_seen` integer NOT NULL,
	`last_seen` integer NOT NULL,
	`tool_calls` integer NOT NULL,
	`last_run` integer NOT NULL,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_by_name` ON `sessions` (`session`,`runtime`);--> statement-breakpoint
CREATE INDEX `sessions_by_run` ON `sessions` (`last_run`);--> statement-breakpoint
CREATE INDEX `sessions_by_revision` ON `sessions` (`revision`);--> statement-breakpoint
CREATE TABLE `suppressed_hits` (
	`event_id` text NOT NULL,
	`rule` text NOT NULL,
	`suppressed_by` text NOT NULL,
	`time` integer NOT NULL,
	PRIMARY KEY(`event_id`, `rule`)
);
--> statement-breakpoint
CREATE TABLE `threads` (
	`id` integer PRIMARY KEY NOT NULL,
	`runtime` text NOT NULL,
	`session_id` integer,
	`name` text NOT NULL,
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `threads_by_name` ON `threads` (`session_id`,`runtime`,`name`);
