import { SEVERITIES, UsageError } from "../src/base/mod.ts";
import { exitStatusOf, HOOK_RUNTIMES, handleHookEvent } from "../src/guard/hook/mod.ts";
import { GUARD_MODES } from "../src/guard/mod.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";

const exportPolicy = defineTool({
  description: "Write the policy file that the guard reads. Scans and policy changes then keep it up to date",
  async run(_args, context) {
    // Loaded lazily, because the hook below starts before every tool call and needs neither.
    const { writeGuardPolicy } = await import("../src/app/guard.ts");
    const { guardPolicyLines } = await import("../src/interfaces/cli/views/guard-views.ts");
    const written = await writeGuardPolicy(context);
    return { value: written, view: () => guardPolicyLines(written) };
  },
});

const hook = defineTool({
  description: "Check a tool call before it runs. This is an agent's hook, and reads the event from standard input",
  args: {
    agent: {
      type: "string",
      valueHint: "RUNTIME",
      description: "The agent whose hook protocol to use (default: told from the event)",
    },
    event: { type: "string", valueHint: "NAME", description: "The event's name, for an agent that does not send it" },
    mode: {
      type: "string",
      valueHint: "MODE",
      description: "observe, ask or block (default: as in the exported policy, or observe)",
    },
    severity: {
      type: "string",
      valueHint: "LEVEL",
      description: "Apply the mode to calls of this severity and above (default: as in the exported policy, or high)",
    },
    "fail-closed": { type: "boolean", description: "Block the call if the guard itself fails" },
  },
  async run(args, context) {
    const overrides = {
      mode: args.mode === undefined ? undefined : parseWord(args.mode, GUARD_MODES, "mode"),
      severity: args.severity === undefined ? undefined : parseWord(args.severity, SEVERITIES, "severity"),
      failClosed: args["fail-closed"],
    };
    const agent = args.agent === undefined ? undefined : parseWord(args.agent, HOOK_RUNTIMES, "agent");
    if (process.stdin.isTTY)
      throw new UsageError("Missing input: the guard is a hook, and reads its event from standard input.");
    const response = await handleHookEvent(Bun.stdin.stream(), {
      dataDir: context.dataDir,
      agent,
      event: args.event,
      config: () => context.config,
      overrides,
      warn: context.warn,
    });
    // In the hook's protocol, printing nothing leaves the decision to the agent.
    return response ? { value: response, exit: exitStatusOf(response) } : { value: {}, view: () => [] };
  },
});

export const guard = {
  ...hook,
  // Loaded lazily too.
  subCommands: {
    install: async () => (await import("../src/interfaces/cli/guard-tools.ts")).install,
    uninstall: async () => (await import("../src/interfaces/cli/guard-tools.ts")).uninstall,
    status: async () => (await import("../src/interfaces/cli/guard-tools.ts")).status,
    allow: async () => (await import("../src/interfaces/cli/allowance-tools.ts")).allow,
    allowances: async () => (await import("../src/interfaces/cli/allowance-tools.ts")).allowances,
    revoke: async () => (await import("../src/interfaces/cli/allowance-tools.ts")).revoke,
    export: exportPolicy,
  },
};

if (import.meta.main) await runTool(guard, "guard");
