#!/usr/bin/env -S bun --no-env-file --config=/dev/null
import { defineCommand } from "citty";
import { runTool } from "./cli/mod.ts";

const secops = defineCommand({
  meta: { description: "Find out what your AI agents did that deserves attention, and triage it" },
  subCommands: {
    live: async () => (await import("./live.ts")).live,
    daily: async () => (await import("./daily.ts")).daily,
    daemon: async () => (await import("./daemon.ts")).daemon,
    demo: async () => (await import("./demo.ts")).demo,
    findings: async () => (await import("./findings.ts")).findings,
    check: async () => (await import("./check.ts")).check,
    sessions: async () => (await import("./sessions.ts")).sessions,
    advisories: async () => (await import("./advisories.ts")).advisories,
    releases: async () => (await import("./releases.ts")).releases,
    cases: async () => (await import("./cases.ts")).cases,
    ontology: async () => (await import("./ontology.ts")).ontology,
    inventory: async () => (await import("./inventory.ts")).inventory,
    assets: async () => (await import("./assets.ts")).assets,
    actions: async () => (await import("./actions.ts")).actions,
    explain: async () => (await import("./explain.ts")).explain,
    guard: async () => (await import("./guard.ts")).guard,
    rules: async () => (await import("./rules.ts")).rules,
    "attack-mix": async () => (await import("./attack-mix.ts")).attackMix,
    evaluate: async () => (await import("./evaluate.ts")).evaluate,
    tune: async () => (await import("./tune.ts")).tune,
    model: async () => (await import("./model.ts")).model,
    plugin: async () => (await import("./plugin.ts")).plugin,
    serve: async () => (await import("./serve.ts")).serve,
    bridge: async () => (await import("./bridge.ts")).bridge,
    chat: async () => (await import("./chat.ts")).chat,
    runner: async () => (await import("./runner.ts")).runner,
    commands: async () => (await import("./commands.ts")).commands,
    siem: async () => (await import("./siem.ts")).siem,
    audit: async () => (await import("./audit.ts")).audit,
    health: async () => (await import("./health.ts")).health,
    doctor: async () => (await import("./doctor.ts")).doctor,
    prune: async () => (await import("./prune.ts")).prune,
    backup: async () => (await import("./backup.ts")).backup,
    restore: async () => (await import("./restore.ts")).restore,
  },
});

// The binary has this one entry, so the daemon's second thread starts here too.
if (Bun.isMainThread) await runTool(secops);
else await import("../src/ops/daemon/worker.ts");
