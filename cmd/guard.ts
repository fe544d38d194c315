import { existsSync } from "node:fs";
import { counted, SEVERITIES, UsageError } from "../src/base/mod.ts";
import { answerHook } from "../src/guard/hook/mod.ts";
import { GUARD_MODES } from "../src/guard/mod.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";

const EFFECTS = { observe: "records, and lets through,", ask: "asks before", block: "blocks" } as const;

const exportPolicy = defineTool({
  description: "Write the policy file that the guard reads; scans and policy actions then keep it up to date",
  async run(_args, context) {
    const { config, out } = context;
    const { exportGuardPolicy } = await import("../src/guard/policy-export/mod.ts");
    const written = await exportGuardPolicy(config, existsSync(config.dbPath) ? context.store : undefined);
    if (context.json) return out.json(written);
    const { mode, severity, failClosed } = written.settings;
    out.lines([
      `Wrote ${written.path}: ${counted(written.rules, "rule")}, ${counted(written.malicious_packages, "known-malicious package")}.`,
      `Mode ${mode}: the guard ${EFFECTS[mode]} calls from ${severity} up. A fault ${failClosed ? "blocks the call" : "lets the call through"}.`,
    ]);
  },
});

const hook = defineTool({
  description: "Judge a tool call before it runs, as a Claude Code hook that reads the event from standard input",
  args: {
    mode: {
      type: "string",
      valueHint: "MODE",
      description: "observe, ask or block (default: the policy's, else observe)",
    },
    severity: {
      type: "string",
      valueHint: "LEVEL",
      description: "Act from this severity (default: the policy's, else high)",
    },
    "fail-closed": { type: "boolean", description: "Deny the call when the guard itself fails" },
  },
  async run(args, context) {
    const overrides = {
      mode: args.mode === undefined ? undefined : parseWord(args.mode, GUARD_MODES, "mode"),
      severity: args.severity === undefined ? undefined : parseWord(args.severity, SEVERITIES, "severity"),
      failClosed: args["fail-closed"],
    };
    if (process.stdin.isTTY) throw new UsageError("Missing input: a hook is given its event on standard input.");
    const answer = await answerHook(Bun.stdin.stream(), {
      dataDir: context.dataDir,
      config: () => context.config,
      overrides,
      warn: (message) => context.log.warn(message),
    });
    if (answer || context.json) context.out.json(answer ?? {});
  },
});

export const guard = { ...hook, subCommands: { export: exportPolicy } };

if (import.meta.main) await runTool(guard, "guard");
