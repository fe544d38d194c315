import { expect, test } from "bun:test";
import { listAudit } from "../../../src/audit/mod.ts";
import * as gate from "../../../src/response/actions/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { HOUR, type Rig, rigIn } from "./rig.ts";

const { approveAction, executeAction, performAction, proposeAction, readAction, rejectAction, rollbackAction } = gate;
const newFolder = useFolders();
const [DANA, KIM] = [{ actor: "dana" }, { actor: "kim" }];
const EDIT = { kind: "edit", target: "file", ...DANA };

async function approved(rig: Rig): Promise<string> {
  return (await approveAction(rig, (await proposeAction(rig, EDIT)).id, KIM)).id;
}

async function expectRefusal(rig: Rig, work: () => Promise<unknown>, reason: string): Promise<void> {
  const everything = (): unknown => [rig.text(), [...gate.listActions(rig.store)], [...listAudit(rig.store)]];
  const before = everything();
  const error = await work().catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "invalid_transition", message: expect.stringContaining(reason) });
  expect(everything()).toEqual(before);
}

test("a step out of turn is refused with its reason, and changes nothing", async () => {
  using rig = rigIn(newFolder());
  const { id } = await proposeAction(rig, EDIT);
  await expectRefusal(rig, () => executeAction(rig, id, DANA), "has not been approved");
  await expectRefusal(rig, () => approveAction(rig, id, { ...KIM, hash: "0".repeat(12) }), "hash is not");
  await approveAction(rig, id.slice(4, 10).toLowerCase(), KIM);
  await expectRefusal(rig, () => rollbackAction(rig, id, DANA), "has not been executed");
  rig.setText("edited");
  await expectRefusal(rig, () => executeAction(rig, id, DANA), "target has changed");
  rig.setText("old");
  await executeAction(rig, id, DANA);
  await expectRefusal(rig, () => rejectAction(rig, id, DANA), "already been executed");
  rig.setText("edited");
  await expectRefusal(rig, () => rollbackAction(rig, id, DANA), "overwrite a later change");
});

test("an approval ends with its term", async () => {
  using rig = rigIn(newFolder(), { SECOPS_APPROVAL_TTL: "2h" });
  const id = await approved(rig);
  rig.clock += 2 * HOUR - 1;
  expect(await gate.expireApprovals(rig)).toBe(0);
  rig.clock += 1;
  await expect(executeAction(rig, id, DANA)).rejects.toThrow("approval has expired");
  expect([readAction(rig.store, id).state, rig.acts()]).toEqual(["expired", []]);
});

test("a second approver is someone else in any letter case, and an operator's command then only proposes", async () => {
  using rig = rigIn(newFolder(), { SECOPS_REQUIRE_SECOND_APPROVER: "Yes" });
  const { id, state } = await performAction(rig, EDIT);
  expect(state).toBe("proposed");
  await expectRefusal(rig, () => approveAction(rig, id, { actor: " DANA" }), "someone else must approve");
  await approveAction(rig, id, KIM);
  expect((await executeAction(rig, id, DANA)).state).toBe("executed");

  using mistyped = rigIn(newFolder(), { SECOPS_REQUIRE_SECOND_APPROVER: "ture" });
  await expect(performAction(mistyped, EDIT)).rejects.toThrow("takes true or false");
});

test("an executor's error fails the action, unless it leaves work to finish or take back", async () => {
  using rig = rigIn(newFolder());
  rig.during = () => Promise.reject(new Error("No room"));
  expect(await executeAction(rig, await approved(rig), DANA)).toMatchObject({ state: "failed", result: "No room" });
  const id = await approved(rig);
  rig.during = (point) => point === "middle" && Promise.reject(new Error("No room"));
  await expect(executeAction(rig, id, DANA)).rejects.toThrow("part of the way");
  await expectRefusal(rig, () => rejectAction(rig, id, DANA), "its work has begun");
  rig.during = () => undefined;
  expect([(await rollbackAction(rig, id, DANA)).state, rig.text()]).toEqual(["rolled_back", "old"]);
});

test("a proposal's parameters are checked and redacted", async () => {
  using rig = rigIn(newFolder());
  const propose = (parameters: Record<string, string>) => proposeAction(rig, { ...EDIT, parameters });
  await expect(propose({ colour: "red" })).rejects.toThrow("edit takes only reason, finding, case");
  await expect(propose({ finding: "OCF-1234" })).rejects.toMatchObject({ code: "invalid_request" });
  await expect(propose({ case: "CASE-1234" })).rejects.toMatchObject({ code: "invalid_request" });
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const stored = JSON.stringify([await propose({ Reason: `It leaked ${secret}` }), ...listAudit(rig.store)]);
  expect([stored.includes("It leaked"), stored.includes(secret)]).toEqual([true, false]);
});

test("an executed action whose row is set back can be neither approved nor executed again", async () => {
  using rig = rigIn(newFolder());
  const { id } = await performAction(rig, { ...EDIT, kind: "send" });
  rig.store.sqlite.run("UPDATE actions SET state = 'proposed'");
  await expectRefusal(rig, () => approveAction(rig, id, KIM), "differs from the audit trail");
  rig.store.sqlite.run("UPDATE actions SET state = 'approved'");
  await expectRefusal(rig, () => executeAction(rig, id, KIM), "differs from the audit trail");
  expect(rig.acts()).toEqual([`execute ${id}`]);
});
