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
CREATE INDEX `capability_uses` ON `events` (`thread_id`) WHERE CASE kind WHEN 'call' THEN instr(tool, '__') OR tool IN ('Skill', 'skill', 'activate_skill') OR instr(summary, '/SKILL.md') WHEN 'prompt' THEN instr(summary, '<command-name>') OR instr(summary, '<skill>') END;
