#!/bin/sh
//bin/sh -c :; case $(bun --version 2>/dev/null) in "" | 0.* | 1.[0-4].*) echo "error: Cannot run secops: it needs Bun 1.5 or later on PATH. Install that with: npm install --global bun (or see https://bun.sh)" >&2; exit 1 ;; esac
//bin/sh -c :; exec bun --no-env-file --config=/dev/null "$0" "$@"
// The lines above are comments to Bun and commands to sh, so the package's command can start where Bun is missing.
// The current folder's .env and bunfig.toml are ignored: it may be an agent's.

// This file loads nothing until it knows what is asked of it, because it starts twice for each of an agent's tool calls.
import type { CommandDef } from "citty";
import { version } from "../package.json";

export const secops: CommandDef = {
  meta: { description: "Find out what your AI agents did that deserves attention, and triage it" },
  subCommands: {
    // Scan
    demo: async () => (await import("./demo.ts")).demo,
    live: async () => (await import("./live.ts")).live,
    daily: async () => (await import("./daily.ts")).daily,
    daemon: async () => (await import("./daemon.ts")).daemon,
    // Triage
    findings: async () => (await import("./findings.ts")).findings,
    sessions: async () => (await import("./sessions.ts")).sessions,
    agents: async () => (await import("./agents.ts")).agents,
    report: async () => (await import("./report.ts")).report,
    activity: async () => (await import("./activity.ts")).activity,
    secrets: async () => (await import("./secrets.ts")).secrets,
    check: async () => (await import("./check.ts")).check,
    serve: async () => (await import("./serve.ts")).serve,
    ontology: async () => (await import("./ontology.ts")).ontology,
    model: async () => (await import("./model.ts")).model,
    // Supply chain
    inventory: async () => (await import("./inventory.ts")).inventory,
    advisories: async () => (await import("./advisories.ts")).advisories,
    releases: async () => (await import("./releases.ts")).releases,
    // Response
    cases: async () => (await import("./cases.ts")).cases,
    actions: async () => (await import("./actions.ts")).actions,
    // Fleet
    assets: async () => (await import("./assets.ts")).assets,
    runner: async () => (await import("./runner.ts")).runner,
    commands: async () => (await import("./commands.ts")).commands,
    // Integrations
    guard: async () => (await import("./guard.ts")).guard,
    plugin: async () => (await import("./plugin.ts")).plugin,
    mcp: async () => (await import("./mcp.ts")).mcp,
    siem: async () => (await import("./siem.ts")).siem,
    bridge: async () => (await import("./bridge.ts")).bridge,
    chat: async () => (await import("./chat.ts")).chat,
    // Detection tuning
    rules: async () => (await import("./rules.ts")).rules,
    explain: async () => (await import("./explain.ts")).explain,
    "attack-mix": async () => (await import("./attack-mix.ts")).attackMix,
    evaluate: async () => (await import("./evaluate.ts")).evaluate,
    tune: async () => (await import("./tune.ts")).tune,
    // Operations
    health: async () => (await import("./health.ts")).health,
    warnings: async () => (await import("./warnings.ts")).warnings,
    doctor: async () => (await import("./doctor.ts")).doctor,
    audit: async () => (await import("./audit.ts")).audit,
    backup: async () => (await import("./backup.ts")).backup,
    restore: async () => (await import("./restore.ts")).restore,
    prune: async () => (await import("./prune.ts")).prune,
  },
};

/** The hook ends before compiling its code could pay off, so the JIT waits this many times longer than usual. */
const HOOK_JIT_SCALE = 50;

async function main([first, ...rest]: string[]): Promise<void> {
  if (first === "guard") {
    Bun.unsafe.setJITPolicy(HOOK_JIT_SCALE);
    const { runAsHook } = await import("../src/interfaces/cli/hook.ts");
    // Its output is already written, and the event loop would collect garbage before it let the process end.
    if (await runAsHook(rest)) process.exit();
    Bun.unsafe.setJITPolicy(1);
  }
  if (first === "--version" && rest.length === 0) return console.log(version);
  await (await import("../src/interfaces/cli/run.ts")).runTool(secops);
}

// The compiled binary has only this entry point, so the threads of the daemon and of the intake start here too.
if (!Bun.isMainThread) {
  const { workerData } = await import("node:worker_threads");
  await (workerData.task === "intake" ? import("../src/app/intake/worker.ts") : import("../src/app/daemon/worker.ts"));
} else if (import.meta.main) await main(process.argv.slice(2));
