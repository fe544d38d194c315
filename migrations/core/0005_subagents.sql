ALTER TABLE `threads` ADD `root_id` integer;--> statement-breakpoint
CREATE INDEX `sessions_by_key` ON `sessions` (`key`,`first_seen`) WHERE key IS NOT NULL;