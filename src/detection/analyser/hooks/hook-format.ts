/** How a runtime is told to run hooks, and what keeps it from running them. Each runtime has a `hook-format.ts`. */
import type { Fields } from "../../../base/mod.ts";
import type { GuardCommand } from "./guard-command.ts";

/** What decides where a runtime looks for its settings. */
export interface HookEnvironment {
  env: Readonly<Record<string, string | undefined>>;
  home: string;
  /** Without it, no project's files are listed. */
  cwd?: string;
  /** As Node names it. The default is `linux`. */
  platform?: string;
}

export interface HookLocation {
  /** Absolute. Its last part may hold a `*`, where the runtime reads a whole folder. */
  path: string;
  scope: "user" | "project" | "managed";
}

export interface SettingsFile extends HookLocation {
  text: string;
}

/** A setting that keeps hooks from running. It counts in every scope, whichever file would win. */
export interface HookSwitch {
  /** Its dotted name. */
  name: string;
  /** `names` are what the runtime may call the hook: its name, its command, or a module's path. */
  isOff(value: unknown, names: readonly string[]): boolean;
  /** It counts only in an administrator's file. */
  managedOnly?: boolean;
  /** An administrator's hooks still run, unless the setting is in an administrator's file too. */
  sparesManaged?: boolean;
}

/** How one hook is written in a file of settings. */
export interface HookEntryFormat {
  /** `grouped` is `hooks.EVENT[].hooks[]`, with the matcher on the group. `flat` is `hooks.EVENT[]`. */
  layout: "grouped" | "flat";
  /** The fields that can hold the command. The first that is present counts. */
  commandFields: readonly string[];
  /** Fields that change neither whether the hook runs nor what becomes of its answer. */
  harmlessFields: readonly string[];
  timeout: { field: string; defaultSeconds: number; toSeconds?(value: number): number };
  /** The field and value that make the runtime refuse a call when the hook fails. */
  failClosed?: readonly [field: string, value: unknown];
  /** The runtime runs a call whose hook fails, so a guard that fails closed needs the shell to refuse it. */
  needsExitStatus?: boolean;
  /** `type` may be left out. */
  typeIsOptional?: boolean;
  /** Whether a file's hooks are used. Without it, the runtime skips a malformed entry and runs the others. */
  acceptsFile?(settings: Fields): boolean;
}

/** The ways to start a runtime without its hooks. */
export interface HookLaunch {
  /** The names of its program, separated by spaces, as are the lists below. */
  programs: string;
  skipFlags?: string;
  /** Variables that switch hooks off when they are true. */
  skipVariables?: string;
  /** Flags and variables that make it read its settings from elsewhere. `HOME` always does. */
  folderFlags?: string;
  folderVariables?: string;
  /** Flags whose value is more settings: JSON, a file's name, or `name=value`. */
  settingsFlags?: string;
  /** It also takes variables from a project's `.env`. */
  loadsDotenv?: boolean;
  /** Flags that skip hooks with some values. */
  skipValues?: Record<string, RegExp>;
}

export interface HookFormat {
  /** The runtime's name in the registry. */
  runtime: string;
  /** The events that the guard needs. */
  events: readonly string[];
  /** The one of them that comes before a tool call. */
  callEvent: string;
  /** Every file that can hold hooks or switch them off. The first is where the guard is installed. */
  locate(environment: HookEnvironment): [HookLocation, ...HookLocation[]];
  /** Matches the usual paths of those files, in any home folder or project. */
  files: RegExp;
  /** Missing if the hook is a module that secops generates. */
  entry?: HookEntryFormat;
  /** Matches the names of the JSON files that may have comments. */
  comments?: RegExp;
  switches?: readonly HookSwitch[];
  /** Whether a file beside the module keeps the runtime from finding it. */
  hidesModule?(file: SettingsFile): boolean;
  /** The user's approval of a hook, for a runtime that skips a hook without one, and again once it is edited. */
  findApproval?(settings: Fields, hook: { file: string; event: string; position: readonly number[] }): Approval;
  launch?: HookLaunch;
}

export interface Approval {
  /** What the runtime recorded when the user trusted the hook. */
  hash?: string;
  disabled?: boolean;
}

/** The guard's view of the disk. Nothing is read until it is asked for, and no method throws. */
export interface SettingsSource {
  /** The runtime whose call is being judged. */
  runtime: string;
  environment: HookEnvironment;
  /** What the running guard needs: its program and its folder. */
  ownPaths: readonly string[];
  /** How the running guard was installed, if it is a plugin and so has no hook to show that. */
  plugin?: Pick<GuardCommand, "program" | "flags">;
  /** Undefined if there is no such file, or it is unreadable or too large. */
  read(path: string): string | undefined;
  /** The names in a folder. */
  list(folder: string): string[];
  /** The path with its links followed, or the path itself if it does not exist. */
  realPath(path: string): string;
}
