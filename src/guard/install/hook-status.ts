/** Whether the hooks in an agent's settings would run, and with which settings. */
import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { messageOf } from "../../base/mod.ts";
import {
  type GuardHook,
  type HookFormat,
  type HookInspection,
  inspectHooks,
  problemsOfHook,
  type SettingsFile,
} from "../../detection/analyser/mod.ts";
import { type ProbeAnswer, readSettingsFiles } from "../hook/mod.ts";
import { argvOfHostModule } from "../host-modules/mod.ts";
import { GUARD_MODES, type GuardSettings, lastJudgedCall } from "../mod.ts";
import { readCodexTrust } from "./codex-trust.ts";
import { hasPlainCommand, isGuardHandler } from "./hook-command.ts";
import { findWeaknesses } from "./hook-weaknesses.ts";
import type { GuardProblem, HostContext, Inspection } from "./host.ts";
import { probeHook } from "./probe.ts";
import { readSettingsFile } from "./settings-file.ts";

const MAX_PROBES = 8;
const TRUST_FIX = "Start Codex, type /hooks, and trust the secops hooks";
const TRUST_PROBLEMS = {
  untrusted: "Codex skips the hook until you trust it",
  modified: "Codex skips the hook, because it has changed since you trusted it",
};

type FoundHooks = HookInspection & { files: SettingsFile[] };

interface ProbedHook {
  hook: GuardHook;
  answer: ProbeAnswer | undefined;
}

export function strictestOf<Settings extends Partial<Pick<GuardSettings, "mode">>>(
  all: Settings[],
): Settings | undefined {
  const rank = ({ mode }: Settings): number => (mode ? GUARD_MODES.indexOf(mode) : 0.5);
  return all.toSorted((a, b) => rank(b) - rank(a))[0];
}

/** Includes the files that we installed into under other environment variables, such as `CLAUDE_CONFIG_DIR`. */
export function findHooks(format: HookFormat, { config, cwd, installation }: HostContext): FoundHooks {
  const files = readSettingsFiles(format.runtime, cwd, { env: config.env, home: config.home });
  for (const path of installation?.files ?? []) {
    if (files.some((file) => file.path === path) || !existsSync(path)) continue;
    files.push({ path, scope: "user", text: readSettingsFile(path).text ?? "" });
  }
  return { files, ...inspectHooks(format, files, { argvOfModule: argvOfHostModule }) };
}

/** One hook for each distinct program and data folder, and every one that comes before a call. */
function chooseProbes(format: HookFormat, hooks: GuardHook[]): GuardHook[] {
  const plain = hooks.filter((hook) => hasPlainCommand(format, hook));
  const key = ({ file, program, flags }: GuardHook): string => JSON.stringify([file, program, flags.dataDir]);
  const calls = plain.filter(({ event }) => event === format.callEvent);
  const others = plain.filter((hook) => !calls.some((call) => key(call) === key(hook)));
  return [...calls, ...new Map(others.map((hook) => [key(hook), hook])).values()].slice(0, MAX_PROBES);
}

function describeFailure({ hook, answer }: ProbedHook): GuardProblem[] {
  if (!answer)
    return [
      {
        message: `The hook in ${hook.file} was not run to check it: it is a project's, and names another program or data folder`,
      },
    ];
  return answer.problem ? [{ message: `The hook in ${hook.file} does not work. ${answer.problem}` }] : [];
}

function describeObstacle(message: string): GuardProblem {
  if (message.includes("switched off")) return { message, fix: "Switch the agent's hooks on again" };
  return /not valid JSON|invalid setting/.test(message)
    ? { message, fix: "Correct that file. The agent may not allow comments in it" }
    : { message };
}

/** Undefined if the hook needs no trust, or has it. */
function findTrustProblem(format: HookFormat, hook: GuardHook, files: SettingsFile[]): GuardProblem | undefined {
  const { entry } = format;
  const file = files.find(({ path }) => path === hook.file);
  if (!hook.trust || !entry || !file) return undefined;
  const distrusted = { message: TRUST_PROBLEMS.untrusted, fix: TRUST_FIX };
  if (hook.scope !== "user" || file.path.endsWith(".toml")) return hook.trust.hash ? undefined : distrusted;
  try {
    const configPath = join(dirname(file.path), "config.toml");
    const trust = readCodexTrust(
      { ...file, text: file.text.trim() },
      { configPath, isOurs: (handler) => isGuardHandler(entry, handler) },
    );
    if (trust === "modified") return { message: TRUST_PROBLEMS.modified, fix: TRUST_FIX };
    return trust === "untrusted" ? distrusted : undefined;
  } catch (error) {
    return { message: messageOf(error), fix: "Correct that file" };
  }
}

/** Shows that Codex runs a hook without trust, as `--dangerously-bypass-hook-trust` makes it do. */
function hasJudgedSinceEdit({ runtime }: HookFormat, { file }: GuardHook, dataDir: string): boolean {
  return Date.parse(lastJudgedCall(dataDir, runtime) ?? "") > statSync(file).mtimeMs;
}

function assumeAnswer(
  { flags, program }: GuardHook,
  assumed: GuardSettings & { runtime: string; dataDir: string },
): ProbeAnswer {
  const missing = program.find((word) => isAbsolute(word) && !existsSync(word));
  if (missing) return { problem: `There is no ${missing}` };
  const { mode = assumed.mode, severity = assumed.severity, dataDir = assumed.dataDir } = flags;
  return { ...assumed, mode, severity, dataDir, failClosed: flags.failClosed || assumed.failClosed };
}

/** Runs each hook as its agent would. */
export async function inspectHookHost(format: HookFormat, context: HostContext): Promise<Inspection> {
  const found = findHooks(format, context);
  const probed = await Promise.all(
    chooseProbes(format, found.hooks).map(async (hook) => ({
      hook,
      answer: await probeHook(format, hook, context.config),
    })),
  );
  return assess(format, context, { ...found, probed });
}

/** Runs no hook: each is taken to work if its program is there, with the `assumed` settings where its flags have none. */
export function inspectHookSettings(format: HookFormat, context: HostContext, assumed: GuardSettings): Inspection {
  const found = findHooks(format, context);
  const defaults = { ...assumed, runtime: format.runtime, dataDir: context.config.dataDir };
  const probed = chooseProbes(format, found.hooks).map((hook) => ({ hook, answer: assumeAnswer(hook, defaults) }));
  return assess(format, context, { ...found, probed });
}

function assess(
  format: HookFormat,
  { installation }: HostContext,
  { files, hooks, problems: obstacles, variables, probed }: FoundHooks & { probed: ProbedHook[] },
): Inspection {
  const candidates = probed.flatMap(({ hook, answer }) => {
    const isSound = hook.event === format.callEvent && problemsOfHook(hook).length === 0;
    if (!isSound || !answer || answer.problem !== undefined) return [];
    const distrust = findTrustProblem(format, hook, files);
    return { ...answer, hook, distrust, runs: !distrust || hasJudgedSinceEdit(format, hook, answer.dataDir) };
  });
  const best = strictestOf(candidates.filter(({ runs }) => runs));
  const inspection: Inspection = { files: [...new Set(hooks.map(({ file }) => file))], problems: [], warnings: [] };
  const { problems, warnings } = inspection;

  // A hook that was made by hand for 1.0.0 has fewer events. It sees less, but it works.
  const forCalls = inspectHooks({ ...format, events: [format.callEvent] }, files, { argvOfModule: argvOfHostModule });
  (best && !installation && forCalls.problems.length === 0 ? warnings : problems).push(
    ...obstacles.map(describeObstacle),
  );
  for (const result of probed)
    (best && result.hook.file !== best.hook.file ? warnings : problems).push(...describeFailure(result));
  if (!best) {
    problems.push(...candidates.flatMap(({ distrust }) => distrust ?? []));
    return inspection;
  }
  const { hook, distrust, mode, severity, failClosed, dataDir } = best;
  if (distrust)
    warnings.push({ ...distrust, message: `${distrust.message}, except in runs that bypass its trust in hooks` });
  warnings.push(...findWeaknesses(format, { hook, hooks, inForce: best, installation }));
  if (variables.length > 0) {
    const names = variables.map((variable) => variable.split("=")[0]).join(", ");
    warnings.push({
      message: `The agent's settings give the hook its own ${names}, which this check did not use`,
      fix: "Check those values",
    });
  }
  return { ...inspection, inForce: { mode, severity, failClosed, dataDir } };
}
