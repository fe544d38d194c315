/** The command that an agent runs, and the entries of its settings that hold it. */
import { type Fields, quoteIfNeeded } from "../../base/mod.ts";
import {
  type GuardCommand,
  type GuardHook,
  type HookFormat,
  parseGuardCommand,
  REFUSE_ON_FAILURE,
} from "../../detection/analyser/mod.ts";
import { ownCommand } from "../openclaw-plugin/mod.ts";
import type { WantedHooks } from "./hook-entries.ts";
import type { HookFlags } from "./host.ts";
import type { GuardInstallation } from "./installations.ts";

export type EntryFormat = NonNullable<HookFormat["entry"]>;

/** Most agents let a call through when its hook times out, so this is far more than the hook needs. */
const TIMEOUT_SECONDS = 60;

/** The events, besides the one before a tool call, at which the guard can refuse a call. */
const OTHER_CALL_EVENTS = ["PreSkillShellCommand"];

export function isCallEvent({ callEvent }: HookFormat, event: string): boolean {
  return event === callEvent || OTHER_CALL_EVENTS.includes(event);
}

export function hookArgv(
  runtime: string,
  { mode, severity, failClosed, dataDir }: HookFlags & { dataDir?: string },
): string[] {
  return [
    ...ownCommand(),
    ...["guard", "--agent", runtime, "--mode", mode],
    ...(severity ? ["--severity", severity] : []),
    ...(failClosed ? ["--fail-closed"] : []),
    ...(dataDir ? ["--data-dir", dataDir] : []),
  ];
}

export function commandLine(argv: readonly string[]): string {
  return argv.map(quoteIfNeeded).join(" ");
}

/** The command as `guard install` last wrote it. */
export function installedCommand(installation: GuardInstallation | undefined): GuardCommand | undefined {
  return parseGuardCommand(commandLine(installation?.argv ?? []));
}

/** Whether it only starts the guard, with flags that are valid. */
export function hasPlainCommand({ entry }: HookFormat, { command }: GuardHook): boolean {
  return !entry || !parseGuardCommand(command)?.problem;
}

/** Also one of ours that was edited, but not a command of the user's own that starts the guard among other things. */
export function isGuardHandler({ commandFields }: EntryFormat, handler: Fields): boolean {
  return commandFields.some((name) => {
    const command = typeof handler[name] === "string" ? parseGuardCommand(handler[name]) : undefined;
    return command !== undefined && (!command.problem || Boolean(command.flags.agent && command.flags.dataDir));
  });
}

export function requiredSettings({ layout }: EntryFormat): Fields {
  return layout === "flat" ? { version: 1 } : {};
}

/** The agent's own switch is set only where a call is at stake, so a broken guard does not also refuse every prompt. */
export function wantedHooks(format: HookFormat, { entry, argv }: { entry: EntryFormat; argv: string[] }): WantedHooks {
  const { runtime, events } = format;
  const { layout, commandFields, harmlessFields, timeout, failClosed, needsExitStatus } = entry;
  const isInMilliseconds = timeout.toSeconds?.(TIMEOUT_SECONDS * 1000) === TIMEOUT_SECONDS;
  function entryFor(event: string): Fields {
    const mustRefuse = argv.includes("--fail-closed") && isCallEvent(format, event);
    const line = commandLine(runtime === "copilot-cli" ? [...argv, "--event", event] : argv);
    const handler = {
      ...(runtime !== "cursor" && { type: "command" }),
      ...(harmlessFields.includes("name") && { name: "secops" }),
      [commandFields[0] as string]: mustRefuse && needsExitStatus ? `${line} ${REFUSE_ON_FAILURE}` : line,
      [timeout.field]: isInMilliseconds ? TIMEOUT_SECONDS * 1000 : TIMEOUT_SECONDS,
      ...(failClosed && mustRefuse && Object.fromEntries([failClosed])),
    };
    return layout === "flat" ? handler : { ...(event.includes("Tool") && { matcher: "*" }), hooks: [handler] };
  }
  return {
    entries: Object.fromEntries(events.map((event) => [event, entryFor(event)])),
    required: requiredSettings(entry),
  };
}
