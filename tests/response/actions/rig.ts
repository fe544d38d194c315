/** A gate over a real store, with an executor whose target is a file and a clock that the test turns. */
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "../../../db/mod.ts";
import { type Environment, loadConfig } from "../../../src/base/settings/mod.ts";
import type { Executor, Gate } from "../../../src/response/actions/mod.ts";

export const HOUR = 3_600_000;

export interface Rig extends Gate, Disposable {
  clock: number;
  /** Runs inside the executor: before it has done anything, half-way, and when it has done all. */
  during(point: "start" | "middle" | "end"): unknown;
  /** What the target holds: `old`, `half`, an action's ID, or what a test put there. */
  text(): string;
  setText(text: string): void;
  /** Each `execute ID` and `rollback ID` that took effect, in any process. */
  acts(): string[];
}

/** The kinds are `edit`, which can be inspected, and `send`, which leaves no trace. */
export function rigIn(dataDir: string, env: Environment = {}): Rig {
  const config = loadConfig({ dataDir }, { HOME: dataDir, ...env });
  const store = openStore(config.dbPath);
  const [file, log] = [join(dataDir, "target"), join(dataDir, "acts")];
  const read = (path: string, otherwise: string): string => (existsSync(path) ? readFileSync(path, "utf8") : otherwise);

  async function act(line: string, text?: string): Promise<string> {
    await rig.during("start");
    if (text) rig.setText("half");
    await rig.during("middle");
    if (text) rig.setText(text);
    appendFileSync(log, `${line}\n`);
    await rig.during("end");
    return "Done";
  }
  const edit: Executor<string> = {
    kind: "edit",
    class: "scanner_change",
    summary: "Write the action's ID into the file",
    parameters: {},
    async plan({ target }) {
      const words = { summary: "Edit", steps: ["Write"], rollback: ["Restore"], warnings: [], entities: [] };
      return { target, ...words, detail: rig.text() };
    },
    async inspect({ id, detail }) {
      const text = rig.text();
      if (text === detail || text === id) return { state: text === id ? "after" : "before" };
      return text === "half" ? { state: "partial" } : { state: "changed", reason: "the file was edited" };
    },
    execute: ({ id }) => act(`execute ${id}`, id),
    rollback: ({ id, detail }) => act(`rollback ${id}`, detail),
  };
  const send: Executor<string> = {
    ...edit,
    kind: "send",
    class: "disclosure",
    inspect: async () => ({ state: "unknowable" }),
    execute: ({ id }) => act(`execute ${id}`),
    rollback: ({ id }) => act(`rollback ${id}`),
  };
  const rig: Rig = {
    store,
    config,
    executors: [edit, send],
    clock: Date.now(),
    now: () => rig.clock,
    during: () => undefined,
    text: () => read(file, "old"),
    setText: (text) => writeFileSync(file, text),
    acts: () => read(log, "").split("\n").filter(Boolean),
    [Symbol.dispose]: () => store[Symbol.dispose](),
  };
  return rig;
}
