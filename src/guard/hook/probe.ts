/** Asks an installed hook whether it would work, and with which settings. A probe is not judged, and not recorded. */
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { describeFileError } from "../../base/files/mod.ts";
import { type Fields, fieldsOf, findWord, parseJson, SEVERITIES } from "../../base/mod.ts";
import { GUARD_LOG, type HookRuntime, judgedCallsFolder, stringOf } from "../../runtimes/guard-exports.ts";
import { GUARD_MODES, type GuardSettings } from "../policy-file.ts";
import { SESSIONS_FOLDER } from "./session-files.ts";

/** A field of the payload itself. An agent chooses only a call's name and arguments, so it cannot add one. */
const MARK = "secops_probe";
const SESSION = "secops-probe";
/** If a release that knows no probes judges this call, it finds nothing. */
const ARGS = { command: "true" };

function claudeStyle(event: string, tool: string): Fields {
  return { session_id: SESSION, hook_event_name: event, tool_name: tool, tool_input: ARGS };
}

const CALLS: Record<HookRuntime, Fields> = {
  "claude-code": claudeStyle("PreToolUse", "Bash"),
  codex: { ...claudeStyle("PreToolUse", "Bash"), turn_id: SESSION },
  "gemini-cli": claudeStyle("BeforeTool", "run_shell_command"),
  "qwen-code": { ...claudeStyle("PreToolUse", "run_shell_command"), tool_call_id: SESSION },
  "copilot-cli": { sessionId: SESSION, toolName: "bash", toolArgs: ARGS },
  cursor: { ...claudeStyle("preToolUse", "Shell"), conversation_id: SESSION },
  opencode: { hook: "tool.execute.before", input: { tool: "bash", sessionID: SESSION }, output: { args: ARGS } },
  pi: { event: { type: "tool_call", toolName: "bash", input: ARGS }, ctx: {} },
};

interface InForce extends GuardSettings {
  /** The runtime whose protocol the hook used. */
  runtime: string;
  dataDir: string;
}

/** With a `problem`, the settings are there only if the hook did answer. */
export type ProbeAnswer = (InForce & { problem?: undefined }) | (Partial<InForce> & { problem: string });

/** The payload to write, as JSON, to the hook's standard input. */
export function probeEvent(runtime: HookRuntime): Fields {
  return { ...CALLS[runtime], [MARK]: true };
}

export function isProbe(payload: Fields): boolean {
  return payload[MARK] === true;
}

/** A folder that does not exist yet can be made if the nearest one above it can be written. */
function findWriteProblem(folder: string): string | undefined {
  let existing = folder;
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
  try {
    if (!statSync(existing).isDirectory()) return `Cannot write to ${folder}: ${existing} is not a folder`;
    accessSync(existing, constants.W_OK | constants.X_OK);
    return undefined;
  } catch (error) {
    return `Cannot write to ${folder}: ${describeFileError(error)}`;
  }
}

export function answerProbe(inForce: InForce, policyProblem: string | undefined): object {
  const { dataDir, runtime } = inForce;
  const folders = [
    join(dataDir, GUARD_LOG.folder),
    join(dataDir, SESSIONS_FOLDER),
    judgedCallsFolder(dataDir, runtime),
  ];
  return { [MARK]: { ...inForce, problem: policyProblem ?? folders.map(findWriteProblem).find(Boolean) } };
}

export function readProbeAnswer(stdout: string): ProbeAnswer {
  const answer = fieldsOf(fieldsOf(parseJson(stdout.trim()))[MARK]);
  const [mode, severity] = [findWord(String(answer.mode), GUARD_MODES), findWord(String(answer.severity), SEVERITIES)];
  const [runtime, dataDir, problem] = [answer.runtime, answer.dataDir, answer.problem].map(stringOf);
  if (!mode || !severity || !runtime || !dataDir) {
    return { problem: "The hook did not answer the probe: it is not secops, or is an earlier release" };
  }
  const inForce = { runtime, mode, severity, failClosed: answer.failClosed === true, dataDir };
  return problem === undefined ? inForce : { ...inForce, problem };
}
