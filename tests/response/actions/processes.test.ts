import { expect, test } from "bun:test";
import { join } from "node:path";
import {
  approveAction,
  executeAction,
  proposeAction,
  readAction,
  rollbackAction,
} from "../../../src/response/actions/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { type Rig, rigIn } from "./rig.ts";

const newFolder = useFolders();
const DANA = { actor: "dana" };

async function approved(rig: Rig, kind: string): Promise<string> {
  const { id } = await proposeAction(rig, { kind, target: "file", ...DANA });
  return (await approveAction(rig, id, DANA)).id;
}

/** Starts them all, lets them go at once, and gives what each said. */
async function race({ config }: Rig, count: number, ...args: string[]): Promise<string[]> {
  const command = [process.execPath, join(import.meta.dir, "worker.ts"), config.dataDir, ...args];
  const children = Array.from({ length: count }, () => Bun.spawn(command, { stdin: "pipe" }));
  const readers = children.map(({ stdout }) => stdout.pipeThrough(new TextDecoderStream()).getReader());
  await Promise.all(readers.map((reader) => reader.read()));
  for (const { stdin } of children) stdin.end();
  const said = await Promise.all(readers.map(async (reader) => (await reader.read()).value?.trim() ?? ""));
  await Promise.all(children.map(({ exited }) => exited));
  return said.sort();
}

test("of several processes that ask at once, one executes and one rolls back", async () => {
  using rig = rigIn(newFolder());
  const id = await approved(rig, "send");
  const late = `Cannot execute ${id}: it has already been executed`;
  expect(await race(rig, 3, "execute", id)).toEqual([late, late, "executed"]);
  expect(await race(rig, 2, "rollback", id)).toEqual([
    `Cannot roll back ${id}: it has been rolled back`,
    "rolled_back",
  ]);
  expect(rig.acts()).toEqual([`execute ${id}`, `rollback ${id}`]);
}, 60_000);

test("work whose process was killed half-way is finished by the next command", async () => {
  using rig = rigIn(newFolder());
  const id = await approved(rig, "edit");
  await race(rig, 1, "execute", id, "middle");
  expect([rig.text(), readAction(rig.store, id).unfinished]).toEqual(["half", "execute"]);
  expect(await executeAction(rig, id, DANA)).toMatchObject({ state: "executed", unfinished: null });
  await race(rig, 1, "rollback", id, "end");
  expect(await rollbackAction(rig, id, DANA)).toMatchObject({ state: "rolled_back" });
  expect([rig.text(), rig.acts()]).toEqual(["old", [`execute ${id}`, `rollback ${id}`]]);
}, 60_000);

test("an act that leaves no trace is not repeated after a kill", async () => {
  using rig = rigIn(newFolder());
  const id = await approved(rig, "send");
  await race(rig, 1, "execute", id, "end");
  const ended = await executeAction(rig, id, DANA);
  expect([ended.state, ended.result]).toEqual(["failed", expect.stringContaining("cannot be known")]);
  expect(rig.acts()).toEqual([`execute ${id}`]);
}, 60_000);
