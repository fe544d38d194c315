/** The guard as an agent's hook: one process for each event. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { decodeText, detectEncoding } from "../../base/files/mod.ts";
import { shortenIfLarge } from "../../base/large-json/mod.ts";
import { type Fields, isFields, LIMITS, messageOf, parseJson } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { findInjectedPassage } from "../../detection/analyser/mod.ts";
import {
  type HookEvent,
  type HookRuntime,
  identifyHost,
  loadHookProtocol,
  type ParseContext,
  permissionFields,
  unreadable,
} from "../../runtimes/guard-exports.ts";
import { effectiveSettings, type Guard, type GuardOverrides, openGuard, type Verdict } from "../guard.ts";
import { activatePolicy, guardPolicyPath, type PolicyState, watchPolicy } from "../policy-file.ts";
import { activateLaidOutPolicy } from "../policy-layout.ts";
import { readAttachedFiles } from "./attached-files.ts";
import { answerProbe, isProbe } from "./probe.ts";
import { sessionsInFiles } from "./session-files.ts";
import { openSettingsFiles } from "./settings-files.ts";

const ALLOW: Verdict = { action: "allow" };
/** Every host that runs commands as hooks takes this status for a refusal. */
const EXIT_REFUSED = 2;
/** No host sends such input, and scripts may rely on its refusal being Claude Code's, with status 0. */
const NOT_AN_OBJECT = unreadable("it is not a JSON object");

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface HookOptions {
  dataDir: string;
  /** The runtime that the hook was installed for. Without it, the event shows which one it is. */
  agent?: HookRuntime;
  /** The event's name, for a host whose payload has none. */
  event?: string;
  /** Called only if there is no usable export, or the environment has a guard setting. It may throw. */
  config: () => Config;
  overrides: GuardOverrides;
  warn: (message: string) => void;
}

function readExport(dataDir: string): PolicyState {
  const path = guardPolicyPath(dataDir);
  try {
    // Mapped, since copying a large policy takes longer than searching it. An export replaces the file, never rewrites it.
    const { buffer, byteLength } = Bun.mmap(path, { shared: false });
    const active = activateLaidOutPolicy(Buffer.from(buffer, 0, byteLength));
    if (active) return { active };
  } catch {
    // Reading it whole finds the cause.
  }
  return existsSync(path) ? watchPolicy(dataDir)() : {};
}

/** A new process has no last good policy, so if the export is missing or damaged, load the current policy instead. */
async function findPolicy({ dataDir, config }: HookOptions): Promise<PolicyState> {
  const exported = readExport(dataDir);
  const { active } = exported;
  if (active && !Object.keys(process.env).some((name) => name.startsWith("SECOPS_GUARD_"))) return exported;
  try {
    const { currentPolicy, tightenSettings } = await import("../policy-export/mod.ts");
    if (active) return { ...exported, active: { ...active, settings: tightenSettings(config(), active.settings) } };
    return { ...exported, active: activatePolicy(await currentPolicy(config())) };
  } catch (error) {
    return { active, problem: messageOf(error) };
  }
}

/** PowerShell may pass the event on as UTF-16. */
async function* toUtf8(input: Chunks): AsyncIterable<Uint8Array> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of input) {
    decoder ??= new TextDecoder(detectEncoding(chunk));
    yield decoder.encoding === "utf-8" ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}

async function readPayload(input: Chunks): Promise<Fields> {
  const event = await shortenIfLarge(toUtf8(input), { findPassage: findInjectedPassage });
  if (!event) throw unreadable(`it is over ${LIMITS.recordBytes} bytes`);
  const payload = parseJson(decodeText(event.bytes).trim());
  if (!isFields(payload)) throw NOT_AN_OBJECT;
  return payload;
}

/** Only a call can be refused. */
function handle(
  guard: Guard,
  event: HookEvent,
  context: ParseContext,
  host: { runtime: string; dataDir: string },
): Verdict {
  if (event.kind === "call")
    return guard.before({ ...event, settingsFiles: openSettingsFiles(host.runtime, event.cwd, host) });
  if (event.kind === "result") guard.after(event);
  if (event.kind === "prompt")
    guard.prompt({ ...event, events: [...event.events, ...readAttachedFiles(event, context)] });
  return ALLOW;
}

/**
 * For an event that is not understood, and may be any host's. No JSON stops them all: Copilot CLI needs a field that
 * makes Codex discard the answer. So it goes with an exit status; see `exitStatusOf`.
 */
function refuseInAnyHost({ reason }: Verdict, warn: HookOptions["warn"]): object {
  // With this status, hosts show the agent what was written to standard error.
  warn(reason ?? "");
  const hookSpecificOutput = { hookEventName: "PreToolUse", ...permissionFields({ action: "block", reason }) };
  return { decision: "block", reason, hookSpecificOutput };
}

/** The status to exit with after printing this response. It is 0 except for the one that is meant for any host. */
export function exitStatusOf(response: object): number {
  return "decision" in response && "hookSpecificOutput" in response ? EXIT_REFUSED : 0;
}

/** Returns the JSON to print. An allowed call usually gets none, since `allow` would bypass the user's permissions. */
export async function handleHookEvent(stream: Chunks, options: HookOptions): Promise<object | undefined> {
  const { dataDir, overrides, warn } = options;
  const policy = await findPolicy(options);
  const { payload, error } = await readPayload(stream).then(
    (payload) => ({ payload, error: undefined }),
    (error: unknown) => ({ payload: {}, error }),
  );
  const runtime = identifyHost(payload, options.agent);
  if (isProbe(payload)) {
    return answerProbe({ runtime, dataDir, ...effectiveSettings(policy, overrides) }, policy.problem);
  }

  const protocol = await loadHookProtocol(runtime);
  const input = { payload, event: options.event };
  const sessions = sessionsInFiles(dataDir);
  const guard = openGuard({ dataDir, runtime, overrides, warn, sessions, policy: () => policy });
  const context = { context: guard.context, folders: { home: homedir() } };
  let verdict: Verdict;
  try {
    if (error) throw error;
    verdict = handle(guard, protocol.parse(input, context), context, { runtime, dataDir });
  } catch (fault) {
    verdict = guard.fail(fault);
    // An event is taken for Claude Code's when nothing shows that it is another host's.
    const mayBeAnyHost = runtime === "claude-code" && fault !== NOT_AN_OBJECT;
    if (verdict.action === "block" && mayBeAnyHost) return refuseInAnyHost(verdict, warn);
  }
  const { action, reason } = verdict;
  return action === "allow" ? protocol.proceed?.(input) : protocol.refuse({ action, reason }, input);
}
