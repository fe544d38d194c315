CREATE TABLE `action_approvals` (
	`action_id` text PRIMARY KEY NOT NULL,
	`approver` text NOT NULL,
	`plan_hash` text NOT NULL,
	`time` integer NOT NULL,
	`expires_at` integer NOT NULL,
	FOREIGN KEY (`action_id`) REFERENCES `actions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `action_history` (
	`id` integer PRIMARY KEY NOT NULL,
	`action_id` text NOT NULL,
	`time` integer NOT NULL,
	`actor` text NOT NULL,
	`step` text NOT NULL,
	`note` text,
	FOREIGN KEY (`action_id`) REFERENCES `actions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `action_history_by_action` ON `action_history` (`action_id`);--> statement-breakpoint
CREATE TABLE `actions` (
	`id` text PRIMARY KEY NOT NULL,
	`kind` text NOT NULL,
	`class` text NOT NULL,
	`state` text NOT NULL,
	`unfinished` text,
	`parameters` text NOT NULL,
	`finding_id` text,
	`case_id` text,
	`plan` text NOT NULL,
	`plan_hash` text NOT NULL,
	`proposed_by` text NOT NULL,
	`result` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `actions_by_revision` ON `actions` (`revision`);--> statement-breakpoint
CREATE INDEX `actions_by_state` ON `actions` (`state`);--> statement-breakpoint
CREATE INDEX `actions_by_age` ON `actions` (`created_at`);--> statement-breakpoint
CREATE TABLE `advisories` (
	`key` text PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`modified` integer NOT NULL,
	`published` integer,
	`withdrawn` integer,
	`severity` text,
	`cvss` real,
	`malicious` integer NOT NULL,
	`summary` text,
	`digest` text NOT NULL,
	`revision` integer NOT NULL,
	`body` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `advisories_by_modified` ON `advisories` (`modified`);--> statement-breakpoint
CREATE TABLE `advisory_aliases` (
	`advisory` text NOT NULL,
	`alias` text NOT NULL,
	PRIMARY KEY(`advisory`, `alias`)
);
--> statement-breakpoint
CREATE INDEX `advisory_aliases_by_alias` ON `advisory_aliases` (`alias`);--> statement-breakpoint
CREATE TABLE `advisory_packages` (
	`advisory` text NOT NULL,
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	`spelled` text,
	`revision` integer NOT NULL,
	`affected` text,
	PRIMARY KEY(`advisory`, `ecosystem`, `name`)
);
--> statement-breakpoint
CREATE INDEX `advisory_packages_by_name` ON `advisory_packages` (`name`,`ecosystem`,`advisory`,`revision`,`affected`);--> statement-breakpoint
CREATE INDEX `advisory_packages_by_revision` ON `advisory_packages` (`revision`);--> statement-breakpoint
CREATE TABLE `assets` (
	`id` integer PRIMARY KEY NOT NULL,
	`entity` text NOT NULL,
	`name` text,
	`owner` text,
	`team` text,
	`criticality` text,
	`exposure` text,
	`former_owners` text NOT NULL,
	`first_seen` integer NOT NULL,
	`last_seen` integer NOT NULL,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `assets_entity_unique` ON `assets` (`entity`);--> statement-breakpoint
CREATE INDEX `assets_by_revision` ON `assets` (`revision`);--> statement-breakpoint
CREATE TABLE `builds` (
	`id` integer PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`artifact` text NOT NULL,
	`repository` text NOT NULL,
	`asset` text NOT NULL,
	`deployed` integer NOT NULL,
	`manifests` text NOT NULL,
	`valid_from` integer NOT NULL,
	`last_seen` integer NOT NULL,
	`valid_to` integer,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `builds_by_revision` ON `builds` (`revision`);--> statement-breakpoint
CREATE INDEX `builds_by_place` ON `builds` (`asset`,`repository`);--> statement-breakpoint
CREATE TABLE `candidates` (
	`id` text PRIMARY KEY NOT NULL,
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	`version` text NOT NULL,
	`baseline` text,
	`severity` text NOT NULL,
	`state` text NOT NULL,
	`reasons` text NOT NULL,
	`published_at` integer NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `candidates_by_package` ON `candidates` (`ecosystem`,`name`);--> statement-breakpoint
CREATE INDEX `candidates_by_revision` ON `candidates` (`revision`);--> statement-breakpoint
CREATE TABLE `case_evidence` (
	`case_id` text NOT NULL,
	`n` integer NOT NULL,
	`actor` text NOT NULL,
	`time` integer NOT NULL,
	`source` text NOT NULL,
	`locator` text NOT NULL,
	`content_hash` text,
	`summary` text NOT NULL,
	PRIMARY KEY(`case_id`, `n`),
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `case_history` (
	`case_id` text NOT NULL,
	`n` integer NOT NULL,
	`actor` text NOT NULL,
	`time` integer NOT NULL,
	`action` text NOT NULL,
	`subject` text,
	`from_value` text,
	`to_value` text,
	PRIMARY KEY(`case_id`, `n`),
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `case_hypotheses` (
	`case_id` text NOT NULL,
	`n` integer NOT NULL,
	`actor` text NOT NULL,
	`time` integer NOT NULL,
	`statement` text NOT NULL,
	`supported_by` text NOT NULL,
	`refuted_by` text NOT NULL,
	PRIMARY KEY(`case_id`, `n`),
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `case_indicators` (
	`case_id` text NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`case_id`, `id`),
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `case_members` (
	`case_id` text NOT NULL,
	`member` text NOT NULL,
	`finding_id` text NOT NULL,
	PRIMARY KEY(`case_id`, `member`),
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `case_members_by_finding` ON `case_members` (`finding_id`);--> statement-breakpoint
CREATE TABLE `case_tasks` (
	`case_id` text NOT NULL,
	`n` integer NOT NULL,
	`actor` text NOT NULL,
	`time` integer NOT NULL,
	`title` text NOT NULL,
	`assignee` text,
	`status` text NOT NULL,
	`updated_at` integer NOT NULL,
	PRIMARY KEY(`case_id`, `n`),
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `cases` (
	`id` text PRIMARY KEY NOT NULL,
	`title` text NOT NULL,
	`summary` text,
	`status` text NOT NULL,
	`owner` text,
	`team` text,
	`candidate` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `cases_candidate_unique` ON `cases` (`candidate`);--> statement-breakpoint
CREATE INDEX `cases_by_revision` ON `cases` (`revision`);--> statement-breakpoint
CREATE TABLE `deliveries` (
	`destination` text NOT NULL,
	`finding_id` text NOT NULL,
	`digest` text,
	`delivered_at` integer,
	`refusal` text,
	PRIMARY KEY(`destination`, `finding_id`)
);
--> statement-breakpoint
CREATE TABLE `dependencies` (
	`manifest_id` integer NOT NULL,
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	`version` text NOT NULL,
	`dev` integer,
	`direct` integer,
	`valid_from` integer NOT NULL,
	`last_seen` integer DEFAULT 0 NOT NULL,
	`valid_to` integer,
	`revision` integer NOT NULL,
	PRIMARY KEY(`manifest_id`, `ecosystem`, `name`, `version`),
	FOREIGN KEY (`manifest_id`) REFERENCES `manifests`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `dependencies_by_package` ON `dependencies` (`ecosystem`,`name`);--> statement-breakpoint
CREATE INDEX `dependencies_by_revision` ON `dependencies` (`revision`);--> statement-breakpoint
CREATE TABLE `destinations` (
	`id` text PRIMARY KEY NOT NULL,
	`checkpoint` integer,
	`delivered_at` integer,
	`failures` integer DEFAULT 0 NOT NULL,
	`problem` text,
	`retry_at` integer
);
--> statement-breakpoint
CREATE TABLE `epss_scores` (
	`cve` text PRIMARY KEY NOT NULL,
	`score` real NOT NULL,
	`percentile` real,
	`scored` integer
);
--> statement-breakpoint
CREATE TABLE `feed_states` (
	`name` text PRIMARY KEY NOT NULL,
	`source` text NOT NULL,
	`etag` text,
	`cursor` text,
	`checked_at` integer,
	`retry_at` integer
);
--> statement-breakpoint
CREATE TABLE `installs` (
	`event_id` text NOT NULL,
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	`version` text NOT NULL,
	`wanted` text,
	`maybe_local` integer NOT NULL,
	`session_id` integer NOT NULL,
	`time` integer NOT NULL,
	`outcome` text NOT NULL,
	`tool` text NOT NULL,
	`summary` text NOT NULL,
	`locator` text NOT NULL,
	PRIMARY KEY(`event_id`, `ecosystem`, `name`, `version`),
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `installs_by_package` ON `installs` (`ecosystem`,`name`);--> statement-breakpoint
CREATE INDEX `installs_by_session` ON `installs` (`session_id`);--> statement-breakpoint
CREATE TABLE `kev_entries` (
	`cve` text PRIMARY KEY NOT NULL,
	`name` text,
	`added` integer,
	`due` integer,
	`ransomware` integer NOT NULL,
	`released` integer
);
--> statement-breakpoint
CREATE TABLE `manifests` (
	`id` integer PRIMARY KEY NOT NULL,
	`entity` text NOT NULL,
	`repository` text,
	`asset` text,
	`path` text NOT NULL,
	`file` text DEFAULT '' NOT NULL,
	`format` text NOT NULL,
	`first_seen` integer NOT NULL,
	`last_seen` integer NOT NULL,
	`checked_at` integer DEFAULT 0 NOT NULL,
	`valid_to` integer,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `manifests_entity_unique` ON `manifests` (`entity`);--> statement-breakpoint
CREATE INDEX `manifests_by_revision` ON `manifests` (`revision`);--> statement-breakpoint
CREATE INDEX `manifests_by_place` ON `manifests` (`asset`,`repository`,`file`);--> statement-breakpoint
CREATE TABLE `match_queue` (
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	PRIMARY KEY(`ecosystem`, `name`)
);
--> statement-breakpoint
CREATE TABLE `matched_advisories` (
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	`version` text NOT NULL,
	`advisory` text NOT NULL,
	`state` text NOT NULL,
	`notice` text NOT NULL,
	`first_seen` integer NOT NULL,
	`last_seen` integer NOT NULL,
	`revision` integer NOT NULL,
	PRIMARY KEY(`ecosystem`, `name`, `version`, `advisory`)
);
--> statement-breakpoint
CREATE INDEX `matched_advisories_by_revision` ON `matched_advisories` (`revision`);--> statement-breakpoint
CREATE TABLE `model_results` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`entity_id` text NOT NULL,
	`model` text NOT NULL,
	`context_hash` text NOT NULL,
	`actor` text NOT NULL,
	`created_at` integer NOT NULL,
	`answer` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `model_results_id_unique` ON `model_results` (`id`);--> statement-breakpoint
CREATE INDEX `model_results_by_entity` ON `model_results` (`entity_id`);--> statement-breakpoint
CREATE TABLE `package_findings` (
	`finding_id` text PRIMARY KEY NOT NULL,
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	`version` text NOT NULL,
	`session_id` integer,
	`names` text NOT NULL,
	`places` text NOT NULL,
	FOREIGN KEY (`finding_id`) REFERENCES `findings`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`session_id`) REFERENCES `sessions`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `package_findings_by_package` ON `package_findings` (`ecosystem`,`name`);--> statement-breakpoint
CREATE TABLE `raised_findings` (
	`finding_id` text PRIMARY KEY NOT NULL,
	`package` text,
	`advisories` text,
	`digest` text,
	FOREIGN KEY (`finding_id`) REFERENCES `findings`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `releases` (
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	`version` text NOT NULL,
	`published_at` integer NOT NULL,
	`publisher` text,
	`artifacts` text NOT NULL,
	`seen_at` integer NOT NULL,
	`revision` integer NOT NULL,
	PRIMARY KEY(`ecosystem`, `name`, `version`)
);
--> statement-breakpoint
CREATE INDEX `releases_by_revision` ON `releases` (`revision`);--> statement-breakpoint
CREATE TABLE `repositories` (
	`id` integer PRIMARY KEY NOT NULL,
	`entity` text NOT NULL,
	`name` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `repositories_entity_unique` ON `repositories` (`entity`);--> statement-breakpoint
CREATE TABLE `scans` (
	`run` integer PRIMARY KEY NOT NULL,
	`started_at` integer NOT NULL,
	`finished_at` integer NOT NULL,
	`result` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `source_places` (
	`place` text PRIMARY KEY NOT NULL,
	`runtimes` text NOT NULL,
	`bytes` integer NOT NULL,
	`tried_at` integer NOT NULL,
	`read_at` integer,
	`changed_at` integer,
	`problem` text,
	`problem_at` integer
);
--> statement-breakpoint
CREATE TABLE `watched_packages` (
	`ecosystem` text NOT NULL,
	`name` text NOT NULL,
	`watchlist` integer DEFAULT false NOT NULL,
	`etag` text,
	`horizon` integer,
	`owners` text,
	`tried_at` integer,
	`checked_at` integer,
	`problem` text,
	PRIMARY KEY(`ecosystem`, `name`)
);
--> statement-breakpoint
DROP INDEX `findings_by_state`;--> statement-breakpoint
CREATE INDEX `findings_in_queue` ON `findings` (`severity`,`status`,`disposition`,`last_seen`,`id`);--> statement-breakpoint
CREATE INDEX `findings_in_id_order` ON `findings` (`id`,`severity`,`status`,`disposition`,`last_seen`);--> statement-breakpoint
CREATE INDEX `finding_rules_with_techniques` ON `finding_rules` (`finding_id`,`rule`,wording ->> 'mitre');