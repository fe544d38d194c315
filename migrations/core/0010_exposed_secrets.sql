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
CREATE TABLE `secret_values` (
	`fingerprint` text PRIMARY KEY NOT NULL,
	`secret_id` text NOT NULL,
	`part` text NOT NULL,
	`shape` text,
	FOREIGN KEY (`secret_id`) REFERENCES `exposed_secrets`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `secret_values_by_secret` ON `secret_values` (`secret_id`);--> statement-breakpoint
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
ALTER TABLE `sessions` ADD `provider` text;
