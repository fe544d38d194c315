/** The state of one event's analysis, and the operations on it that every model uses. */

import type { EffectKind, KnownEffect, KnownOrigin } from "../../contracts/mod.ts";
import type { SettingIndex } from "./agent-settings.ts";
import type { HookFormat, SettingsSource } from "./hooks/hook-format.ts";
import type { HostIndex } from "./known-hosts.ts";
import type { PathIndex } from "./paths/path-index.ts";
import type { FileRecord, Memory, Watch } from "./session/memory.ts";
import type { NameIndex } from "./word-lists.ts";
import { spend } from "./work-budget.ts";

export type Language = "shell" | "python" | "javascript" | "perl" | "ruby" | "php" | "lua";

/** What one placeholder or tag character stands for; see value-taint.ts. */
export interface TaintEntry {
  displayName: string;
  origins: readonly KnownOrigin[];
}

/** Lets a program's model call back into the analyser without importing it, which would be a cycle. */
export interface Dispatcher {
  /** Analyses source text, and returns what it would print. */
  analyseCode(call: Call, language: Language, source: string): string;
  /** Analyses a program run with arguments, and returns what it would print. */
  analyseProgram(scope: Scope, argv: readonly string[], stdin: string): string;
}

/** What the analyser looks things up in: its own tables, merged with the runtimes' profiles. */
export interface LookupTables {
  paths: PathIndex;
  hosts: HostIndex;
  models: NameIndex<ProgramModel>;
  settings: SettingIndex;
  /** The default values of the runtimes' environment variables. */
  variables: ReadonlyMap<string, string>;
  hookFormats: readonly HookFormat[];
}

/** A text that is worked out when it is needed. Undefined if it cannot be. */
export type Draft = () => string | undefined;

/** What a call makes of the files that the guard can read; see hooks/drafts.ts. */
export interface Drafts {
  /** By path, for the files that the call has changed. */
  files: Map<string, Draft>;
  /** By the placeholder that stands for each. */
  values: Map<string, Draft>;
  /** The source of the call's inline programs. A scan keeps this too. */
  scripts: string[];
  count: number;
}

/** Everything that is known while one event is analysed. */
export interface AnalysisState {
  /** Reads the settings files that hold hooks. Only the guard has it; a scan does not. */
  settingsFiles?: SettingsSource;
  drafts: Drafts;
  dispatcher: Dispatcher;
  tables: LookupTables;
  memory: Memory;
  home: string;
  /** The folder that the call started in. */
  project: string;
  effects: KnownEffect[];
  /** The models that want to see this call's output. */
  watches: Watch[];
  taint: TaintEntry[];
  /** Files that this event wrote, unredacted; null for one that it deleted. */
  files: Map<string, FileRecord | null>;
  /** What earlier calls put at each path: the files of `memory`, under the names by which this call knows them. */
  earlierFiles: Memory["files"];
  /** Text that must not be stored although no pattern would find it, such as an encoded secret. */
  extraSecrets: string[];
  /** The scripts that are being run, innermost last. */
  runningScripts: string[];
  /** The work that may still be done; see work-budget.ts. */
  workBudget: number;
}

/** What a file descriptor is connected to. */
export type Descriptor =
  | { to: "pipe" | "nowhere" }
  | { to: "text"; text: string }
  | { to: "file"; path: string; append: boolean }
  | { to: "socket"; host: string }
  | { to: "process"; run: (stdin: string) => string };

/** One shell's state. A subshell gets a copy. */
export interface Scope {
  state: AnalysisState;
  cwd: string;
  /** Every variable is a list; a plain one has a single item. */
  variables: Map<string, string[]>;
  /** Functions and aliases. */
  commands: Map<string, (call: Call) => string>;
  descriptors: Map<number, Descriptor>;
  positional: readonly string[];
  depth: number;
  /** Inside a container, where changing the system is routine. */
  inContainer: boolean;
  /** The server, pod or container that the command was sent to. */
  reachedBy?: { name: string; isRemote: boolean };
  /** Inside a loop, `xargs` or `find -exec`. */
  inLoop: boolean;
  /** How many conditional branches it is inside. Any of them may not have been taken. */
  branchDepth: number;
}

/** The program that causes an effect, and the shell that it runs in. */
export interface CallSite {
  scope: Scope;
  program: string;
}

export interface Call extends CallSite {
  args: readonly string[];
  stdin: string;
  /** The taint of arguments whose text is known, such as the result of decoding a literal. */
  argumentOrigins: readonly KnownOrigin[];
}

/** What one program does with its arguments. It emits effects and returns what it would print. */
export type ProgramModel = (call: Call) => string;

/** Models by program name; one key may list several names. */
export type ProgramModels = Record<string, ProgramModel>;

const ROUTINE_IN_CONTAINER = new Set<EffectKind>([
  "write",
  "delete",
  "permissions",
  "account",
  "configure",
  "service",
  "schedule",
  "install",
  "elevate",
]);

export function emit(site: CallSite, effect: KnownEffect): void {
  if (site.scope.inContainer && ROUTINE_IN_CONTAINER.has(effect.kind)) return;
  spend(site.scope.state, 1);
  if (site.program) effect.program ??= site.program;
  site.scope.state.effects.push(effect);
}

/** Records that something could not be worked out. `limit` is for input past a stated bound. */
export function emitOpaque(site: CallSite, why: "limit" | "syntax" | "unresolved" | "language", what: string): void {
  site.scope.state.effects.push({ kind: "opaque", target: what, class: [why] });
}

export function newScope(state: AnalysisState, cwd: string): Scope {
  return {
    state,
    cwd,
    variables: new Map(),
    commands: new Map(),
    descriptors: new Map(),
    positional: [],
    depth: 0,
    inContainer: false,
    inLoop: false,
    branchDepth: 0,
  };
}

/** A copy of the shell's state. Changes to it do not affect the original. */
export function subshell(scope: Scope, changes: Partial<Scope> = {}): Scope {
  spend(scope.state, (scope.variables.size + scope.commands.size) / 8);
  return {
    ...scope,
    variables: new Map(scope.variables),
    commands: new Map(scope.commands),
    descriptors: new Map(scope.descriptors),
    ...changes,
  };
}

/** Runs a line in a new shell. */
export function runShell(call: Call, source: string, changes: Partial<Scope> = {}): string {
  return call.scope.state.dispatcher.analyseCode({ ...call, scope: subshell(call.scope, changes) }, "shell", source);
}

/** Runs another program with this call's input. */
export function runProgram(call: Call, argv: readonly string[], changes: Partial<Scope> = {}): string {
  const scope = { ...call.scope, depth: call.scope.depth + 1, ...changes };
  return scope.state.dispatcher.analyseProgram(scope, argv, call.stdin);
}
