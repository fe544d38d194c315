ALTER TABLE `sessions` ADD `project` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `model` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `permission_mode` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `runtime_version` text;