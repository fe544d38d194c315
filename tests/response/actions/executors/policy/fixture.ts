import { join } from "node:path";
import { openStore } from "../../../../../db/mod.ts";
import { exec, startingAt, writeState } from "../../../../../src/app/evaluation/mod.ts";
import { loadConfig } from "../../../../../src/base/settings/mod.ts";
import { explainCommands, loadPolicy } from "../../../../../src/detection/rules/mod.ts";
import { type ActionContext, performAction, rollbackAction } from "../../../../../src/response/actions/mod.ts";
import { RUNTIME_PROFILES } from "../../../../../src/runtimes/mod.ts";
import { writeFiles } from "../../../../detection/rules/data-folder.ts";
import type { Machine } from "../../../../e2e/harness.ts";

/** An operator at one machine, without a process for each command. */
export function createPolicyFixture(machine: Machine) {
  const config = loadConfig({ dataDir: machine.data }, { HOME: machine.root });
  const context: ActionContext = { config, store: openStore(config.dbPath) };
  let sessions = 0;
  return {
    context,
    machine,
    [Symbol.dispose]: () => context.store[Symbol.dispose](),
    perform: (kind: string, target: string, parameters?: Record<string, string>) =>
      performAction(context, { kind, target, parameters, actor: "alice" }),
    rollback: ({ id }: { id: string }) => rollbackAction(context, id, { actor: "alice" }),
    edit: (files: Record<string, string>) => writeFiles(machine.data, files),
    load: () => loadPolicy(machine.data),
    /** Scans a new session of these commands. */
    scanCommands(...commands: string[]) {
      const id = `session-${sessions++}`;
      const steps = startingAt(
        Date.UTC(2026, 2, 1),
        commands.map((command) => exec(command)),
      );
      writeState(join(machine.state, id), [{ id, key: `agent:main:${id}`, steps }], "jsonl");
      return machine.scan();
    },
    async reported(command: string) {
      const { policy } = await loadPolicy(machine.data);
      return explainCommands(policy, [command], {
        profiles: RUNTIME_PROFILES,
        home: "/home/dev",
        cwd: "/home/dev/project",
      }).rules;
    },
    /** The findings of changes made without an action, after a scan. */
    async unapprovedChanges() {
      await this.scanCommands("ls");
      return machine.findings().filter(({ rules }) => rules.includes("policy-changed-without-approval"));
    },
  };
}
