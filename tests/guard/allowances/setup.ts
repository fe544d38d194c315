import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "../../../db/mod.ts";
import { createApp } from "../../../src/app/app.ts";
import { findBlockedAct, grantAllowance } from "../../../src/app/guard-allowances.ts";
import { runLive } from "../../../src/app/scan.ts";
import { listFindings, readFinding } from "../../../src/findings/mod.ts";
import type { GuardSettings } from "../../../src/guard/mod.ts";
import { openHook } from "../hook-host.ts";
import { testConfig } from "../setup.ts";

/** The code in a host's answer, if it offers one. */
export function codeIn(answer: unknown): string {
  return /guard allow ([0-9a-f]{10})\b/.exec(JSON.stringify(answer) ?? "")?.[1] ?? "";
}

/** A machine with a guard in Claude Code, and a user who grants allowances. */
export async function openMachine(home: string, overrides?: Partial<GuardSettings>) {
  const hook = await openHook(home, overrides);
  const config = testConfig(home);
  const store = openStore(config.dbPath);
  const app = createApp(store, config, { warn: () => {} });
  const [cwd, state] = [join(home, "project"), join(home, "state")];
  for (const folder of [cwd, state]) mkdirSync(folder);
  const call = (tool_name: string, tool_input: object, more: object = {}) => {
    const ids = { session_id: "s1", tool_use_id: crypto.randomUUID() };
    return hook.send({ hook_event_name: "PreToolUse", ...ids, cwd, tool_name, tool_input, ...more });
  };
  return {
    ...hook,
    home,
    app,
    cwd,
    state,
    call,
    run: (command: string, more?: object) => call("Bash", { command }, more),
    allow: (answer: unknown, durationMs?: number) =>
      grantAllowance(app, findBlockedAct(hook.dataDir, codeIn(answer)), { actor: "dana", durationMs }),
    async scan() {
      await runLive(store, config, { paths: [state] });
      return [...listFindings(store, {})].map(({ id }) => readFinding(store, id));
    },
    [Symbol.dispose]: () => store[Symbol.dispose](),
  };
}
