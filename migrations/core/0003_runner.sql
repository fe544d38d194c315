CREATE TABLE `outbox` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`kind` text NOT NULL,
	`sequence` integer NOT NULL,
	`key` text NOT NULL,
	`bytes` integer NOT NULL,
	`queued_at` integer NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`set_aside` integer DEFAULT false NOT NULL,
	`reason` text,
	`body` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `runner_commands` (
	`origin` text NOT NULL,
	`id` text NOT NULL,
	`state` text NOT NULL,
	`detail` text NOT NULL,
	`done_at` integer NOT NULL,
	`lease` text,
	PRIMARY KEY(`origin`, `id`)
);
--> statement-breakpoint
CREATE TABLE `runner_cycles` (
	`sequence` integer PRIMARY KEY NOT NULL,
	`cycle` text NOT NULL
);
