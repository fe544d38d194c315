import { expect, test } from "bun:test";
import { listAudit } from "../../../src/audit/mod.ts";
import { HOUR_MS } from "../../../src/base/mod.ts";
import {
  approveAction,
  executeAction,
  expireApprovals,
  listActions,
  performAction,
  proposeAction,
  readAction,
  rejectAction,
  rollbackAction,
} from "../../../src/response/actions/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { createFakeContext, type FakeContext } from "./fake-executors.ts";

const newFolder = useFolders();
const [DANA, KIM] = [{ actor: "dana" }, { actor: "kim" }];
const EDIT = { kind: "edit", target: "file", ...DANA };

async function approved(context: FakeContext): Promise<string> {
  return (await approveAction(context, (await proposeAction(context, EDIT)).id, KIM)).id;
}

async function expectTransitionError(
  context: FakeContext,
  work: () => Promise<unknown>,
  reason: string,
): Promise<void> {
  const everything = (): unknown => [context.text(), [...listActions(context.store)], [...listAudit(context.store)]];
  const before = everything();
  const error = await work().catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "invalid_transition", message: expect.stringContaining(reason) });
  expect(everything()).toEqual(before);
}

test("a step in the wrong state is refused with its reason, and changes nothing", async () => {
  using context = createFakeContext(newFolder());
  const { id } = await proposeAction(context, EDIT);
  await expectTransitionError(context, () => executeAction(context, id, DANA), "has not been approved");
  await expectTransitionError(
    context,
    () => approveAction(context, id, { ...KIM, hash: "0".repeat(12) }),
    "hash is not",
  );
  await approveAction(context, id.slice(4, 10).toLowerCase(), KIM);
  await expectTransitionError(context, () => rollbackAction(context, id, DANA), "has not been executed");
  context.setText("edited");
  await expectTransitionError(context, () => executeAction(context, id, DANA), "target has changed");
  context.setText("old");
  await executeAction(context, id, DANA);
  await expectTransitionError(context, () => rejectAction(context, id, DANA), "already been executed");
  context.setText("edited");
  await expectTransitionError(context, () => rollbackAction(context, id, DANA), "overwrite a later change");
});

test("an approval expires after its TTL", async () => {
  using context = createFakeContext(newFolder(), { SECOPS_APPROVAL_TTL: "2h" });
  const id = await approved(context);
  context.clock += 2 * HOUR_MS - 1;
  expect(await expireApprovals(context)).toBe(0);
  context.clock += 1;
  await expect(executeAction(context, id, DANA)).rejects.toThrow("approval has expired");
  expect([readAction(context.store, id).state, context.effects()]).toEqual(["expired", []]);
});

test("a second approver is someone else in any letter case, and an operator's command then only proposes", async () => {
  using context = createFakeContext(newFolder(), { SECOPS_REQUIRE_SECOND_APPROVER: "Yes" });
  const { id, state } = await performAction(context, EDIT);
  expect(state).toBe("proposed");
  await expectTransitionError(
    context,
    () => approveAction(context, id, { actor: " DANA" }),
    "someone else must approve",
  );
  await approveAction(context, id, KIM);
  expect((await executeAction(context, id, DANA)).state).toBe("executed");

  using mistyped = createFakeContext(newFolder(), { SECOPS_REQUIRE_SECOND_APPROVER: "ture" });
  await expect(performAction(mistyped, EDIT)).rejects.toThrow("takes true or false");
});

test("an executor's error fails the action, unless it leaves work to finish or roll back", async () => {
  using context = createFakeContext(newFolder());
  context.during = () => Promise.reject(new Error("No room"));
  expect(await executeAction(context, await approved(context), DANA)).toMatchObject({
    state: "failed",
    result: "No room",
  });
  const id = await approved(context);
  context.during = (point) => point === "middle" && Promise.reject(new Error("No room"));
  await expect(executeAction(context, id, DANA)).rejects.toThrow("part of the way");
  await expectTransitionError(context, () => rejectAction(context, id, DANA), "its work has begun");
  context.during = () => undefined;
  expect([(await rollbackAction(context, id, DANA)).state, context.text()]).toEqual(["rolled_back", "old"]);
});

test("a proposal's parameters are checked and redacted", async () => {
  using context = createFakeContext(newFolder());
  const propose = (parameters: Record<string, string>) => proposeAction(context, { ...EDIT, parameters });
  await expect(propose({ colour: "red" })).rejects.toThrow("edit takes only reason, finding, case");
  await expect(propose({ finding: "OCF-1234" })).rejects.toMatchObject({ code: "invalid_request" });
  await expect(propose({ case: "CASE-1234" })).rejects.toMatchObject({ code: "invalid_request" });
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const stored = JSON.stringify([await propose({ Reason: `It leaked ${secret}` }), ...listAudit(context.store)]);
  expect([stored.includes("It leaked"), stored.includes(secret)]).toEqual([true, false]);
});

test("an executed action whose row is set back can be neither approved nor executed again", async () => {
  using context = createFakeContext(newFolder());
  const { id } = await performAction(context, { ...EDIT, kind: "send" });
  context.store.sqlite.run("UPDATE actions SET state = 'proposed'");
  await expectTransitionError(context, () => approveAction(context, id, KIM), "differs from the audit trail");
  context.store.sqlite.run("UPDATE actions SET state = 'approved'");
  await expectTransitionError(context, () => executeAction(context, id, KIM), "differs from the audit trail");
  expect(context.effects()).toEqual([`execute ${id}`]);
});
