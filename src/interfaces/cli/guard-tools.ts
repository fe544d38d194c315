/** The subcommands of `guard` that manage it. They are apart from the hook, which must not load them. */
import { describeManagedGuard, installGuard, uninstallGuard } from "../../app/guard-install.ts";
import { readGuardStatus } from "../../app/guard-status.ts";
import { SEVERITIES, UsageError } from "../../base/mod.ts";
import { GUARDED_RUNTIMES } from "../../guard/install/mod.ts";
import { GUARD_MODES } from "../../guard/mod.ts";
import { defineTool } from "./tool.ts";
import { parseWord, parseWords } from "./values.ts";
import {
  guardInstallResult,
  guardStatusResult,
  guardUninstallResult,
  managedGuardResult,
} from "./views/guard-results.ts";

const DRY_RUN = { type: "boolean", description: "Show what would change, and write nothing" } as const;

function agentFlag(fallback: string): { type: "string"; valueHint: string; description: string } {
  return { type: "string", valueHint: "RUNTIME,...", description: `The agents (default: ${fallback})` };
}

export const install = defineTool({
  description: "Put the guard into each agent's settings, or change its flags there",
  args: {
    agent: agentFlag("every one that is found"),
    mode: {
      type: "string",
      valueHint: "MODE",
      description: "observe, ask or block (default: the mode in force, or the policy's, or observe)",
    },
    severity: { type: "string", valueHint: "LEVEL", description: "Apply the mode to calls of this severity and above" },
    "fail-closed": {
      type: "boolean",
      description: "Block the call if the guard fails or, where the agent allows, cannot start",
    },
    "fail-open": { type: "boolean", description: "Undo an earlier --fail-closed" },
    "dry-run": DRY_RUN,
    managed: {
      type: "boolean",
      description: "Print the settings that an administrator would deploy, and write nothing",
    },
  },
  async run(args, context) {
    if (args["fail-closed"] && args["fail-open"]) throw new UsageError("Choose one of --fail-closed and --fail-open.");
    const runtimes = parseWords(args.agent, GUARDED_RUNTIMES, "agent");
    const settings = {
      mode: args.mode === undefined ? undefined : parseWord(args.mode, GUARD_MODES, "mode"),
      severity: args.severity === undefined ? undefined : parseWord(args.severity, SEVERITIES, "severity"),
      failClosed: args["fail-open"] ? false : args["fail-closed"],
    };
    if (args.managed) return managedGuardResult(await describeManagedGuard(context.config, { runtimes, settings }));
    const { actor, command } = context;
    const request = { runtimes, settings, actor, command, dryRun: Boolean(args["dry-run"]) };
    return guardInstallResult(await installGuard(context, request), context.view);
  },
});

export const uninstall = defineTool({
  description: "Take the guard out of each agent's settings",
  args: { agent: agentFlag("all"), "dry-run": DRY_RUN },
  async run(args, context) {
    const { actor, command } = context;
    const runtimes = parseWords(args.agent, GUARDED_RUNTIMES, "agent");
    const request = { runtimes, actor, command, dryRun: Boolean(args["dry-run"]) };
    return guardUninstallResult(await uninstallGuard(context, request), context.view);
  },
});

export const status = defineTool({
  description: "Show whether the guard works in each agent, by running its hook as the agent would",
  args: { agent: agentFlag("all") },
  async run(args, { config, command, view }) {
    const runtimes = parseWords(args.agent, GUARDED_RUNTIMES, "agent");
    const report = await readGuardStatus(config, { runtimes, command });
    return guardStatusResult(report, { ...view, isNamed: runtimes !== undefined });
  },
});
