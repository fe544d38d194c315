/** A machine with the guard recorded as installed, whose clock the tests set. */
import { setSystemTime } from "bun:test";
import { join } from "node:path";
import { listFindings } from "../../../src/findings/mod.ts";
import { writeInstallations } from "../../../src/guard/install/mod.ts";
import { recordJudgedCall } from "../../../src/guard/log.ts";
import { readGuardLiveness } from "../../../src/scan/mod.ts";
import { newMachine } from "../../runtimes/conformance/story.ts";

export const HOOK_FILES = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  "gemini-cli": ".gemini/settings.json",
  "qwen-code": ".qwen/settings.json",
  "copilot-cli": ".copilot/hooks/secops.json",
  cursor: ".cursor/hooks.json",
  opencode: ".config/opencode/plugins/secops.js",
  pi: ".pi/agent/extensions/secops.ts",
  openclaw: ".local/share/secops/openclaw-plugin",
};

export function at<T>(time: number, work: () => T): T {
  setSystemTime(time);
  try {
    return work();
  } finally {
    setSystemTime();
  }
}

export function guardedMachine(runtime: string, since: number | undefined) {
  const machine = newMachine();
  const { dataDir } = machine.config;
  function install(time: number): void {
    const files = [join(machine.home.path, HOOK_FILES[runtime])];
    writeInstallations(dataDir, new Map([[runtime, { since: new Date(time).toISOString(), files, argv: [] }]]));
  }
  if (since !== undefined) install(since);
  const findings = () => [...listFindings(machine.store, {})];
  return {
    ...machine,
    install,
    findings,
    uninstall: () => writeInstallations(dataDir, new Map()),
    judge: (time: number, call) => at(time, () => recordJudgedCall(dataDir, { runtime, tool: "Bash", ...call })),
    outages: () => findings().filter(({ rules }) => /^guard-(?:not-judging|hook-failed)$/.test(rules[0])),
    guard: () => readGuardLiveness(machine.store, dataDir)[0],
  };
}
