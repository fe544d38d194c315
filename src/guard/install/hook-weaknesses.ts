/** The ways in which a hook that works guards less than the user may believe. */
import { isAbsolute } from "node:path";
import { findWeakerCommand, type GuardHook, type HookFormat } from "../../detection/analyser/mod.ts";
import { DEFAULT_SETTINGS, type GuardSettings } from "../mod.ts";
import { installedCommand, isCallEvent } from "./hook-command.ts";
import type { GuardProblem, HostContext } from "./host.ts";

interface WorkingGuard extends Pick<HostContext, "installation"> {
  /** The one that judges tool calls. */
  hook: GuardHook;
  hooks: GuardHook[];
  inForce: GuardSettings;
}

/** Compares only the mode, the severity and failing closed, since the rest of a command has checks of its own. */
function findLoweredFlags(hook: GuardHook, installation: HostContext["installation"]): GuardProblem | undefined {
  const installed = installedCommand(installation);
  if (!installed) return undefined;
  const { mode, severity, failClosed } = hook.flags;
  const change = findWeakerCommand(installed, {
    ...installed,
    flags: { ...installed.flags, mode, severity, failClosed },
  });
  if (!change) return undefined;
  const { flags } = installed;
  const restoring = [
    `--mode ${flags.mode}`,
    ...(severity === flags.severity ? [] : [`--severity ${flags.severity ?? DEFAULT_SETTINGS.severity}`]),
    ...(flags.failClosed ? ["--fail-closed"] : []),
  ];
  return {
    message: `The hook for ${hook.event} in ${hook.file} has changed since it was installed: ${change}`,
    fix: `Install it again with ${restoring.join(" ")}`,
  };
}

/** Whether the agent refuses the call when this hook crashes or cannot start. */
function agentFailsClosed({ entry }: HookFormat, { refusal, hostFailsClosed }: GuardHook): boolean {
  if (entry?.needsExitStatus) return refusal === "explained";
  return !entry?.failClosed || hostFailsClosed;
}

export function* findWeaknesses(
  format: HookFormat,
  { hook, hooks, inForce, installation }: WorkingGuard,
): Generator<GuardProblem> {
  const {
    file,
    program: [program = ""],
  } = hook;
  if (!isAbsolute(program) && !/^(?:~|\$\{?HOME\}?)\//.test(program)) {
    yield {
      message: `The hook in ${file} starts only if ${program} is on the agent's PATH, which may differ from this one`,
    };
  }
  if (hook.scope === "project") yield { message: `The hook in ${file} guards only this project` };
  const others = hooks.filter((other) => other.file === file && other.event !== hook.event);
  const deciding = [hook, ...others.filter(({ event }) => isCallEvent(format, event))];
  if (inForce.failClosed && !deciding.every((each) => agentFailsClosed(format, each)))
    yield { message: `The hook in ${file} is set to fail closed, but a call may run if it crashes or cannot start` };
  yield* deciding.flatMap((each) => findLoweredFlags(each, installation) ?? []).slice(0, 1);
}
