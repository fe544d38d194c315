/** Finds the guard's hooks in a runtime's settings, and says what would keep them from running or from blocking. */
import { type Fields, fieldsOf, listOf, parseJson, settingAt } from "../../../base/mod.ts";
import {
  commandOf,
  failsClosed,
  findRiskyFields,
  type HookEntry,
  isWellFormed,
  listEntries,
  matcherOf,
  timeoutOf,
} from "./entries.ts";
import { skipsHooks, steersHook } from "./environment.ts";
import { type GuardCommand, mentionsGuard, parseGuardArgv, parseGuardCommand } from "./guard-command.ts";
import type { HookEntryFormat, HookFormat, HookLocation, SettingsFile } from "./hook-format.ts";
import { findRepeatedKey, parseSettings } from "./settings-text.ts";

/** A hook may need this long on a busy machine. A runtime lets the call through when its hook times out. */
const MIN_TIMEOUT_SECONDS = 2;
const MAX_HOOKS = 256;
const MODULE = /\/secops\.[jt]s$/;

export interface GuardHook extends Omit<GuardCommand, "problem"> {
  file: string;
  scope: HookLocation["scope"];
  event: string;
  /** As it is written. For a module, its words joined by spaces. */
  command: string;
  /** Missing if it covers every tool. */
  matcher?: string;
  /** Missing if the runtime's default applies. */
  timeoutSeconds?: number;
  /** Whether the runtime is told to refuse a call when the hook fails. */
  hostFailsClosed: boolean;
  /** Only where the user must trust a hook. `hash` is missing until then, and `definition` is what was trusted. */
  trust?: { hash?: string; definition: string };
  /** Why it would not run or not block, apart from its mode, matcher, timeout and trust. */
  obstacles: string[];
}

export interface HookInspection {
  hooks: GuardHook[];
  /** Why the guard would miss an event or not block. Empty if every event has a sound hook, or there is no trace of one. */
  problems: string[];
  /** The variables that the settings give to hooks and that affect ours, each as `NAME=value`. */
  variables: string[];
}

export interface InspectOptions {
  /** The command that a generated module starts, or undefined if the text is not one. Without it, the text is not checked. */
  argvOfModule?(text: string): string[] | undefined;
}

interface ParsedFile extends SettingsFile {
  settings: Fields;
}

/** The list of words in a module. The analyser need not check the rest, since any change to the file is tampering. */
function findArgv(text: string): string[] | undefined {
  const line = text.split("\n").find((line) => line.includes('"guard"')) ?? "";
  const words = listOf(parseJson(line.slice(line.indexOf("["), line.lastIndexOf("]") + 1)));
  return words.length > 0 ? words.filter((word) => typeof word === "string") : undefined;
}

function findSwitches(format: HookFormat, files: readonly ParsedFile[], scope: string, names: string[]): string[] {
  return files.flatMap(({ path, scope: where, settings }) => {
    const switches = (format.switches ?? []).filter(({ name, isOff, managedOnly, sparesManaged }) => {
      if (managedOnly && (where !== "managed" || scope === "managed")) return false;
      if (sparesManaged && scope === "managed" && where !== "managed") return false;
      return isOff(settingAt(settings, name), names);
    });
    const variables = Object.entries(fieldsOf(settings.env)).filter((pair) => skipsHooks(format, ...pair));
    return [...switches.map(({ name }) => name), ...variables.map(([name]) => name)].map(
      (name) => `it is switched off by ${name} in ${path}`,
    );
  });
}

function findEntryObstacles(
  format: HookFormat,
  layout: HookEntryFormat,
  entry: HookEntry,
  command: GuardCommand,
): string[] {
  const { type = layout.typeIsOptional ? "command" : undefined } = entry.fields;
  const { agent = format.runtime, event = entry.event } = command.flags;
  return [
    command.problem,
    type !== "command" && "its type is not command",
    agent !== format.runtime && `it answers in the protocol of ${agent}`,
    event !== entry.event && `it is told that the event is ${event}`,
    ...findRiskyFields(layout, entry).map((name) => `it has the field "${name}"`),
  ].filter((obstacle) => typeof obstacle === "string");
}

function findFileObstacles(layout: HookEntryFormat, { path, text, settings }: ParsedFile): string[] {
  const repeated = path.endsWith(".json") ? findRepeatedKey(text, mentionsGuard) : undefined;
  const isValid =
    !layout.acceptsFile || path.endsWith(".toml") || (isWellFormed(layout, settings) && layout.acceptsFile(settings));
  return [
    ...(repeated ? [`the key "${repeated}" is repeated`] : []),
    ...(isValid ? [] : ["its file has an invalid setting, so the agent may ignore the whole file"]),
  ];
}

function readEntries(
  format: HookFormat,
  layout: HookEntryFormat,
  file: ParsedFile,
  all: readonly ParsedFile[],
): GuardHook[] {
  const ours = listEntries(layout, file.settings).flatMap((entry) => {
    const line = commandOf(layout, entry.fields) ?? "";
    const command = format.events.includes(entry.event) ? parseGuardCommand(line) : undefined;
    return command ? [{ entry, line, command }] : [];
  });
  const ofFile = ours.length > 0 ? findFileObstacles(layout, file) : [];
  const { findApproval } = format;
  return ours.slice(0, MAX_HOOKS).map(({ entry, line, command }) => {
    const { event, position, fields } = entry;
    const approvals =
      findApproval && file.scope !== "managed"
        ? all
            .filter(({ scope }) => scope !== "project")
            .map(({ settings }) => findApproval(settings, { file: file.path, event, position }))
        : undefined;
    const definition = JSON.stringify([
      entry.group.matcher,
      Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1)),
    ]);
    return {
      file: file.path,
      scope: file.scope,
      event,
      command: line,
      argv: command.argv,
      program: command.program,
      flags: command.flags,
      refusal: command.refusal,
      matcher: matcherOf(entry),
      timeoutSeconds: timeoutOf(layout, fields),
      hostFailsClosed: failsClosed(layout, fields),
      trust: approvals && { hash: approvals.find(({ hash }) => hash)?.hash, definition },
      obstacles: [
        ...findEntryObstacles(format, layout, entry, command),
        ...ofFile,
        ...findSwitches(format, all, file.scope, [(typeof fields.name === "string" && fields.name) || line]),
        ...(approvals?.some(({ disabled }) => disabled) ? ["it is switched off in the agent's list of hooks"] : []),
      ],
    };
  });
}

function readModule(
  format: HookFormat,
  file: SettingsFile,
  argv: string[],
  all: { files: readonly SettingsFile[]; parsed: readonly ParsedFile[] },
): GuardHook[] {
  const { problem, ...command } = parseGuardArgv(argv);
  const obstacles = [
    ...(problem ? [problem] : []),
    ...findSwitches(format, all.parsed, file.scope, [file.path]),
    ...all.files.filter((other) => format.hidesModule?.(other)).map(({ path }) => `it is hidden by ${path}`),
  ];
  const hook = { ...command, file: file.path, scope: file.scope, command: argv.join(" "), hostFailsClosed: false };
  return format.events.map((event) => ({ ...hook, event, obstacles }));
}

/** All that keeps one hook from judging every call, apart from its mode and from trust that is still to be given. */
export function problemsOfHook({ obstacles, matcher, timeoutSeconds = MIN_TIMEOUT_SECONDS }: GuardHook): string[] {
  return [
    ...obstacles,
    ...(matcher === undefined ? [] : [`it runs only for ${matcher}`]),
    ...(timeoutSeconds < MIN_TIMEOUT_SECONDS ? [`its timeout is only ${timeoutSeconds} s`] : []),
  ];
}

function describeProblems({ events }: HookFormat, hooks: readonly GuardHook[]): string[] {
  const eventsByProblem = new Map<string, string[]>();
  const missing: string[] = [];
  for (const event of events) {
    const candidates = hooks.filter((hook) => hook.event === event);
    const [first] = candidates;
    if (!first) missing.push(event);
    else if (candidates.every((hook) => problemsOfHook(hook).length > 0)) {
      for (const problem of problemsOfHook(first).map((text) => `in ${first.file}: ${text}`))
        eventsByProblem.set(problem, [...(eventsByProblem.get(problem) ?? []), event]);
    }
  }
  return [
    ...Array.from(eventsByProblem, ([problem, names]) => `The hook for ${names.join(", ")} ${problem}`),
    ...(hooks.length > 0 && missing.length > 0 ? [`There is no hook for ${missing.join(", ")}`] : []),
  ];
}

export function inspectHooks(
  format: HookFormat,
  files: readonly SettingsFile[],
  options: InspectOptions = {},
): HookInspection {
  const { argvOfModule = findArgv } = options;
  const problems: string[] = [];
  const parsed = files.flatMap((file): ParsedFile[] => {
    if (MODULE.test(file.path)) return [];
    const settings = parseSettings(format, file.path, file.text);
    if (!settings && mentionsGuard(file.text)) problems.push(`${file.path} is not valid JSON, so its hooks do not run`);
    return settings ? [{ ...file, settings }] : [];
  });
  const { entry } = format;
  const hooks = entry ? parsed.flatMap((file) => readEntries(format, entry, file, parsed)) : [];
  for (const file of files.filter(({ path }) => MODULE.test(path))) {
    const argv = argvOfModule(file.text);
    if (argv) hooks.push(...readModule(format, file, argv, { files, parsed }));
    else problems.push(`${file.path} is not the module that secops wrote`);
  }
  const variables = parsed
    .flatMap(({ settings }) => Object.entries(fieldsOf(settings.env)))
    .filter((pair) => steersHook(format, ...pair))
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return { hooks, problems: [...problems, ...describeProblems(format, hooks)], variables };
}
