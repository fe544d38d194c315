CREATE TABLE `dependencies` (
	`manifest_id` integer NOT NULL,
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	`version` text NOT NULL,
	`valid_from` integer NOT NULL,
	`valid_to` integer,
	`revision` integer NOT NULL,
	PRIMARY KEY(`manifest_id`, `ecosystem`, `name`, `version`),
	FOREIGN KEY (`manifest_id`) REFERENCES `manifests`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `dependencies_by_package` ON `dependencies` (`ecosystem`,`name`);--> statement-breakpoint
CREATE INDEX `dependencies_by_revision` ON `dependencies` (`revision`);--> statement-breakpoint
CREATE TABLE `manifests` (
	`id` integer PRIMARY KEY NOT NULL,
	`entity` text NOT NULL,
	`repository` text,
	`asset` text,
	`path` text NOT NULL,
	`format` text NOT NULL,
	`first_seen` integer NOT NULL,
	`last_seen` integer NOT NULL,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `manifests_entity_unique` ON `manifests` (`entity`);--> statement-breakpoint
CREATE INDEX `manifests_by_revision` ON `manifests` (`revision`);