ALTER TABLE `events` ADD `origin` text;--> statement-breakpoint
ALTER TABLE `events` ADD `fingerprint` integer;--> statement-breakpoint
CREATE INDEX `exports_by_thread` ON `events` (`thread_id`) WHERE origin = 'export';--> statement-breakpoint
CREATE INDEX `threads_by_root` ON `threads` (`root_id`) WHERE root_id IS NOT NULL;