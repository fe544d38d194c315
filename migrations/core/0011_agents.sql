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
	`record` text
);

