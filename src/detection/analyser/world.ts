import type { Effect, Origin } from "../../contracts/mod.ts";
import { spend } from "./fuel.ts";
import type { FileRecord, Memory } from "./session/memory.ts";

export type Language = "shell" | "python" | "javascript" | "perl" | "ruby" | "php" | "lua";

/** What stands behind one placeholder character; see marks.ts. */
export interface Mark {
  shown: string;
  origins: readonly Origin[];
}

/** The ways back into the analyser. Models get them here, so that imports run one way. */
export interface Engine {
  /** Analyses source text, and returns what it would print. */
  code(call: Call, language: Language, source: string): string;
  /** Analyses a program run with arguments, and returns what it would print. */
  program(scope: Scope, argv: readonly string[], stdin: string): string;
}

/** Everything that is known while one event is analysed. */
export interface World {
  /** Claude Code's settings files as they are now, by path. Only its hook can know them. */
  settingsFiles?: ReadonlyMap<string, string>;
  engine: Engine;
  memory: Memory;
  home: string;
  /** The folder that the call started in. */
  project: string;
  effects: Effect[];
  marks: Mark[];
  /** Files that this event wrote, unredacted; null for one that it deleted. */
  files: Map<string, FileRecord | null>;
  /** Text that must not be stored although no pattern would find it, such as an encoded secret. */
  hidden: string[];
  /** The scripts that are being run, innermost last. */
  running: string[];
  /** The work that may still be done; see fuel.ts. */
  fuel: number;
}

/** Where a file descriptor leads. */
export type Descriptor =
  | { to: "pipe" | "nowhere" }
  | { to: "text"; text: string }
  | { to: "file"; path: string; append: boolean }
  | { to: "socket"; host: string }
  | { to: "process"; run: (stdin: string) => string };

/** One shell's state. A subshell gets a copy. */
export interface Scope {
  world: World;
  cwd: string;
  /** Every variable is a list; a plain one has a single item. */
  variables: Map<string, string[]>;
  /** Functions and aliases. */
  commands: Map<string, (call: Call) => string>;
  descriptors: Map<number, Descriptor>;
  positional: readonly string[];
  depth: number;
  /** Inside a container, where changing the system is routine. */
  contained: boolean;
  /** Inside a loop, `xargs` or `find -exec`. */
  repeated: boolean;
  /** How many branches that may not have been taken it is inside. */
  branches: number;
}

/** Who causes an effect. */
export interface Site {
  scope: Scope;
  program: string;
}

export interface Call extends Site {
  args: readonly string[];
  stdin: string;
  /** Origins of argument text that is known, such as the result of decoding a literal. */
  traces: readonly Origin[];
}

/** What one program does with its arguments. It emits effects and returns what it would print. */
export type Model = (call: Call) => string;

/** Models by program name; one key may list several names. */
export type Models = Record<string, Model>;

const ROUTINE_IN_CONTAINER = new Set<Effect["kind"]>([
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

export function emit(site: Site, effect: Effect): void {
  if (site.scope.contained && ROUTINE_IN_CONTAINER.has(effect.kind)) return;
  spend(site.scope.world, 1);
  if (site.program) effect.program ??= site.program;
  site.scope.world.effects.push(effect);
}

/** Records that something could not be worked out. `limit` is for input past a stated bound. */
export function opaque(site: Site, why: "limit" | "syntax" | "unresolved", what: string): void {
  site.scope.world.effects.push({ kind: "opaque", target: what, class: [why] });
}

export function newScope(world: World, cwd: string): Scope {
  return {
    world,
    cwd,
    variables: new Map(),
    commands: new Map(),
    descriptors: new Map(),
    positional: [],
    depth: 0,
    contained: false,
    repeated: false,
    branches: 0,
  };
}

/** A copy whose changes do not reach the original. */
export function subshell(scope: Scope, changes: Partial<Scope> = {}): Scope {
  spend(scope.world, (scope.variables.size + scope.commands.size) / 8);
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
  return call.scope.world.engine.code({ ...call, scope: subshell(call.scope, changes) }, "shell", source);
}

/** Runs another program with this call's input. */
export function runProgram(call: Call, argv: readonly string[], changes: Partial<Scope> = {}): string {
  const scope = { ...call.scope, depth: call.scope.depth + 1, ...changes };
  return scope.world.engine.program(scope, argv, call.stdin);
}
