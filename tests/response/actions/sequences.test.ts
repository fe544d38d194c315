import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { verifyAudit } from "../../../src/audit/mod.ts";
import { HOUR_MS, ProblemError } from "../../../src/base/mod.ts";
import {
  approveAction,
  executeAction,
  proposeAction,
  rejectAction,
  rollbackAction,
} from "../../../src/response/actions/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { createFakeContext } from "./fake-executors.ts";

const newFolder = useFolders();
const COMMANDS = { approve: approveAction, reject: rejectAction, execute: executeAction, rollback: rollbackAction };
const TAMPERINGS = {
  plan: "UPDATE actions SET plan = json_set(plan, '$.target', 'another') WHERE id = ?",
  state: "UPDATE actions SET state = 'approved', unfinished = NULL WHERE id = ?",
  restart: "UPDATE actions SET state = 'proposed', unfinished = NULL WHERE id = ?",
  expiry: "UPDATE action_approvals SET expires_at = 4e12 WHERE action_id = ?",
  approval: `INSERT OR IGNORE INTO action_approvals SELECT id, 'kim', plan_hash, 0, 4e12 FROM actions WHERE id = ?`,
};
const VERBS =
  "propose approve approve approve execute execute execute execute rollback rollback reject wait edit tamper";

const step = fc.record({
  verb: fc.constantFrom(...VERBS.split(" ")),
  which: fc.constantFrom(1, 1, 1, 2),
  kind: fc.constantFrom("edit", "send"),
  actor: fc.constantFrom("kim", "kim", "Dana"),
  hours: fc.constantFrom(-2, 13, 25),
  tampering: fc.constantFrom(...Object.values(TAMPERINGS)),
  crash: fc.constantFrom(undefined, undefined, undefined, "start", "middle", "end"),
});

test("no sequence of commands executes without a matching approval, or twice", async () => {
  const reached = new Set<string>();
  const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 40 }), async (steps) => {
    using context = createFakeContext(newFolder(), { SECOPS_REQUIRE_SECOND_APPROVER: "true" });
    context.store.sqlite.run("PRAGMA synchronous = OFF");
    const ids: string[] = [];
    // What the test itself saw happen, independently of what the store says.
    const [approvedAt, tampered, begun] = [new Map<string, number>(), new Set<string>(), new Set<string>()];
    const violations: string[] = [];

    for (const { verb, which, kind, actor, hours, tampering, crash } of steps) {
      const id = ids.at(-which);
      if (verb === "propose" || id === undefined) {
        if (context.text() !== "half")
          ids.push((await proposeAction(context, { kind, target: "file", actor: "dana" })).id);
      } else if (verb === "wait") context.clock += hours * HOUR_MS;
      else if (verb === "edit") context.setText(`edited at ${context.clock}`);
      else if (verb === "tamper") {
        context.store.sqlite.run(tampering, [id]);
        if (tampering === TAMPERINGS.plan) tampered.add(id);
      } else {
        context.during = (point) => {
          if (point === "start") {
            const age = context.clock - (approvedAt.get(id) ?? Number.NaN);
            const isCovered = begun.has(id) ? approvedAt.has(id) : verb === "execute" && age < 24 * HOUR_MS;
            if (!isCovered || tampered.has(id)) violations.push(`${verb} ${id}`);
            begun.add(id);
          }
          if (point !== crash) return;
          // As when a process dies: nothing more that it does reaches the store.
          context.store.sqlite.run("PRAGMA query_only = ON");
          throw new Error("Crashed");
        };
        try {
          const { state } = await COMMANDS[verb as keyof typeof COMMANDS](context, id, { actor });
          reached.add(state);
          if (verb === "approve" && actor === "kim") approvedAt.set(id, context.clock);
          if (verb === "reject") approvedAt.delete(id);
        } catch (error) {
          const crashed = context.store.sqlite.query("PRAGMA query_only").values()[0]?.[0] === 1;
          if (!crashed && !(error instanceof ProblemError)) throw error;
          reached.add(
            crashed ? "crashed" : (/expired|audit trail|stored plan|has changed/.exec(`${error}`)?.[0] ?? ""),
          );
          context.store.sqlite.run("PRAGMA query_only = OFF");
        }
      }
    }
    const executions = context.effects().filter((line) => line.startsWith("execute"));
    expect([violations, executions]).toEqual([[], [...new Set(executions)]]);
    expect(verifyAudit(context.store)).toMatchObject({ ok: true });
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
  const wanted = "executed,rolled_back,rejected,failed,crashed,expired,audit trail,stored plan,has changed";
  expect(wanted.split(",").filter((outcome) => !reached.has(outcome))).toEqual([]);
}, 60_000);
