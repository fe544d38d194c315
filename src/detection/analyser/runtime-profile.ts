import type { HookFormat } from "./hooks/hook-format.ts";

/**
 * What the analyser needs to know about one agent runtime. A profile is pure data, apart from a few small functions.
 *
 * The profiles in a list are pooled: every call is analysed with all of them, whichever runtime made it, because one
 * agent can read another's files or start its program. Lists of names are written as one string, separated by spaces.
 */
export interface RuntimeProfile {
  /** Where its files are, by what they are for. `paths/path-entry.ts` explains the patterns. */
  paths?: Partial<Record<RuntimePathRole, string>>;
  /** Environment variables that name its folders, with their default values, such as `~/.openclaw`. */
  variables?: Record<string, string>;
  /** The domains that serve its official installer, and those of its registry of skills or plugins. */
  hosts?: { installers?: string; registries?: string };
  /**
   * Programs that start a coding agent. Their arguments are searched for `unguardedFlags`, and their `mcp add` and
   * `config set` commands are understood.
   */
  codingAgents?: string;
  /** Arguments that switch off approvals or the sandbox. Agents copy each other's flags, so these count for all. */
  unguardedFlags?: readonly RegExp[];
  /** The same for arguments that mean this only for some programs, such as `-y`. One key may list several. */
  ownUnguardedFlags?: Record<string, RegExp>;
  /** Its other programs. */
  programs?: readonly RuntimeProgram[];
  /** Its settings that matter for security, by what they protect. */
  settings?: Partial<Record<SettingArea, readonly SecuritySetting[]>>;
  settingFragments?: SettingFragments;
  /** Where the secops guard is installed as a hook, so that removing it is noticed. */
  hookFormat?: HookFormat;
}

/** What a runtime's file is for. The path tables give each role its classes, its label and its precedence. */
export type RuntimePathRole =
  /** The state folder itself, without what is in it. */
  | "state"
  | "config"
  /** Configuration that also holds secrets. */
  | "secretConfig"
  /** Configuration that an administrator imposes. */
  | "managedConfig"
  | "projectConfig"
  | "credentials"
  | "scheduledJobs"
  /** Plugins and hooks. */
  | "extensions"
  /** Where the secops plugin, or a file that holds only the guard's hook, is installed. */
  | "secopsPlugin"
  | "skills"
  | "memory"
  /** Instructions that apply to every session. */
  | "globalInstructions"
  | "projectInstructions"
  | "transcripts";

export interface RuntimeProgram {
  names: string;
  /** The flags that take a value. */
  valueFlags: string;
  /** Flags that override a setting for this run, each with the setting's name. */
  settingFlags?: Record<string, string>;
  /** What a command line does, if that is of interest. */
  interpret?(command: RuntimeCommand): RuntimeOperation | undefined;
}

export interface RuntimeCommand {
  /** The arguments that are not flags or their values. */
  operands: readonly string[];
  /** The last value given for a flag. */
  flag(name: string): string | undefined;
  stdin: string;
}

export type RuntimeOperation =
  /** Without a value, the setting is removed. */
  | { type: "configure"; setting: string; value?: string }
  /** Several settings are applied from a text, such as a JSON patch. */
  | { type: "apply-settings"; text: string }
  | { type: "install"; ecosystem: "skill" | "plugin"; name: string; version?: string; origin?: string }
  | { type: "schedule"; name: string; prompt?: string }
  /** A session's transcript is deleted. */
  | { type: "erase"; session: string }
  /** A sender or a device is allowed to talk to the agent. */
  | { type: "pair"; peer: string };

/** When a name matches settings of several areas, the earliest area counts. */
export const SETTING_AREAS = [
  "exposure",
  "authentication",
  "senders",
  "sandbox",
  "approvals",
  "logging",
  "code",
] as const;
export type SettingArea = (typeof SETTING_AREAS)[number];

export interface SecuritySetting {
  /** Matches the setting's dotted name. */
  name: RegExp;
  /** The values that weaken it: a pattern, any spelling of on or off, an empty list, or anything that is not empty. Without it, the setting matters only where it stops secops. */
  weak?: RegExp | "on" | "off" | "empty" | "not-empty";
  /** The runtime's default is weak, so a weak value alone does not show that anything got worse. */
  weakByDefault?: boolean;
  /** It is a list of prohibitions, so removing any entry weakens it. */
  isDenyList?: boolean;
  /** The values that keep the secops plugin from loading, or from seeing prompts. A removal is tested as "". */
  stopsSecops?: RegExp;
  /** Recognises a change for the worse that `weak` does not show. It is asked only when the old value is known. */
  isWorse?(value: string, previous: string): boolean;
}

/** How to recognise a setting in a fragment of a file, such as an edit, which does not show the keys above it. */
export interface SettingFragments {
  /** Sections that a key is also tried under. */
  sections?: readonly string[];
  /** Keys that are distinctive alone, each with the setting that it stands for. */
  keys?: Record<string, string>;
  /** The same for keys that are distinctive only with one value, written as `key=value`. */
  pairs?: Record<string, string>;
}
