/**
 * A short cut to the guard's hook, for the command lines that agents run. Loading the parser, the logger and the store
 * would take longer than judging the call. `cmd/guard.ts` defines the command, and gets every other line.
 */
import { fstatSync } from "node:fs";
import { findWord, SEVERITIES } from "../../base/mod.ts";
import { findDataDir, loadConfig } from "../../base/settings/mod.ts";
import { exitStatusOf, HOOK_RUNTIMES, type HookOptions, handleHookEvent } from "../../guard/hook/mod.ts";
import { GUARD_MODES } from "../../guard/mod.ts";
import { Output, readInput } from "./terminal/mod.ts";

type HookFlags = Pick<HookOptions, "agent" | "event" | "overrides"> & { dataDir?: string };

const VALUE_FLAGS = ["--agent", "--event", "--mode", "--severity", "--data-dir"];

/** Undefined unless the words are only the hook's flags, each spelled in full and followed by a value that it takes. */
export function parseHookFlags(words: readonly string[]): HookFlags | undefined {
  const typed = new Map<string, string>();
  const rest = words.values();
  let failClosed: true | undefined;
  for (const word of rest) {
    if (word === "--fail-closed") failClosed = true;
    else {
      const { value } = rest.next();
      if (!VALUE_FLAGS.includes(word) || !value || value.startsWith("-")) return undefined;
      typed.set(word, value);
    }
  }
  const agent = findWord(typed.get("--agent") ?? "", HOOK_RUNTIMES);
  const mode = findWord(typed.get("--mode") ?? "", GUARD_MODES);
  const severity = findWord(typed.get("--severity") ?? "", SEVERITIES);
  const choices = Object.entries({ "--agent": agent, "--mode": mode, "--severity": severity });
  if (choices.some(([flag, choice]) => typed.has(flag) && !choice)) return undefined;
  const overrides = { mode, severity, failClosed };
  return { agent, event: typed.get("--event"), dataDir: typed.get("--data-dir"), overrides };
}

async function answer(flags: HookFlags, warn: HookOptions["warn"]): Promise<void> {
  const response = await handleHookEvent(readInput(), {
    ...flags,
    dataDir: findDataDir(flags, process.env),
    config: () => loadConfig(flags, process.env),
    warn,
  });
  if (!response) return;
  const out = new Output(1);
  out.json(response);
  out.flush();
  process.exitCode = exitStatusOf(response);
}

/** Takes the words after `guard`. Returns false, having done nothing, if they need the full parser. */
export async function runAsHook(words: readonly string[]): Promise<boolean> {
  const flags = parseHookFlags(words);
  // The input may be a terminal, which the full command explains.
  if (!flags || fstatSync(0).isCharacterDevice()) return false;
  const warnings: string[] = [];
  const error = await answer(flags, (message) => warnings.push(message)).catch((error: unknown) => error);
  if (error !== undefined || warnings.length > 0) (await import("./run.ts")).reportProblems({ warnings, error });
  return true;
}
