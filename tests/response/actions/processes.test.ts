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
import { createFakeContext, type FakeContext } from "./fake-executors.ts";

const newFolder = useFolders();
const DANA = { actor: "dana" };

async function approved(context: FakeContext, kind: string): Promise<string> {
  const { id } = await proposeAction(context, { kind, target: "file", ...DANA });
  return (await approveAction(context, id, DANA)).id;
}

/** Starts `count` workers, releases them at the same moment, and returns what each printed. */
async function race({ config }: FakeContext, count: number, ...args: string[]): Promise<string[]> {
  const command = [process.execPath, join(import.meta.dir, "worker.ts"), config.dataDir, ...args];
  const children = Array.from({ length: count }, () => Bun.spawn(command, { stdin: "pipe" }));
  const readers = children.map(({ stdout }) => stdout.pipeThrough(new TextDecoderStream()).getReader());
  await Promise.all(readers.map((reader) => reader.read()));
  for (const { stdin } of children) stdin.end();
  const printed = await Promise.all(readers.map(async (reader) => (await reader.read()).value?.trim() ?? ""));
  await Promise.all(children.map(({ exited }) => exited));
  return printed.sort();
}

test("of several processes that ask at once, one executes and one rolls back", async () => {
  using context = createFakeContext(newFolder());
  const id = await approved(context, "send");
  const late = `Cannot execute ${id}: it has already been executed`;
  expect(await race(context, 3, "execute", id)).toEqual([late, late, "executed"]);
  expect(await race(context, 2, "rollback", id)).toEqual([
    `Cannot roll back ${id}: it has been rolled back`,
    "rolled_back",
  ]);
  expect(context.effects()).toEqual([`execute ${id}`, `rollback ${id}`]);
}, 60_000);

test("work whose process was killed half-way is finished by the next command", async () => {
  using context = createFakeContext(newFolder());
  const id = await approved(context, "edit");
  await race(context, 1, "execute", id, "middle");
  expect([context.text(), readAction(context.store, id).unfinished]).toEqual(["half", "execute"]);
  expect(await executeAction(context, id, DANA)).toMatchObject({ state: "executed", unfinished: null });
  await race(context, 1, "rollback", id, "end");
  expect(await rollbackAction(context, id, DANA)).toMatchObject({ state: "rolled_back" });
  expect([context.text(), context.effects()]).toEqual(["old", [`execute ${id}`, `rollback ${id}`]]);
}, 60_000);

test("an action that leaves no trace is not repeated after a kill", async () => {
  using context = createFakeContext(newFolder());
  const id = await approved(context, "send");
  await race(context, 1, "execute", id, "end");
  const ended = await executeAction(context, id, DANA);
  expect([ended.state, ended.result]).toEqual(["failed", expect.stringContaining("cannot be known")]);
  expect(context.effects()).toEqual([`execute ${id}`]);
}, 60_000);
