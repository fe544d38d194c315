/** An `ActionContext` on a real store, with two fake executors and a clock that the test sets. */
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "../../../db/mod.ts";
import { type Environment, loadConfig } from "../../../src/base/settings/mod.ts";
import type { ActionContext, Executor } from "../../../src/response/actions/mod.ts";

export interface FakeContext extends ActionContext, Disposable {
  clock: number;
  /** Runs inside the executor: before it has done anything, half-way, and when it has done all. */
  during(point: "start" | "middle" | "end"): unknown;
  /** What the target holds: `old`, `half`, an action's ID, or what a test put there. */
  text(): string;
  setText(text: string): void;
  /** Each `execute ID` and `rollback ID` that took effect, in any process. */
  effects(): string[];
}

/** The kinds are `edit`, which can be inspected, and `send`, which leaves no trace. */
export function createFakeContext(dataDir: string, env: Environment = {}): FakeContext {
  const config = loadConfig({ dataDir }, { HOME: dataDir, ...env });
  const store = openStore(config.dbPath);
  const [file, log] = [join(dataDir, "target"), join(dataDir, "effects")];
  const read = (path: string, otherwise: string): string => (existsSync(path) ? readFileSync(path, "utf8") : otherwise);

  async function applyEffect(line: string, text?: string): Promise<string> {
    await context.during("start");
    if (text) context.setText("half");
    await context.during("middle");
    if (text) context.setText(text);
    appendFileSync(log, `${line}\n`);
    await context.during("end");
    return "Done";
  }
  const edit: Executor<string> = {
    kind: "edit",
    class: "scanner_change",
    summary: "Write the action's ID into the file",
    parameters: {},
    async plan({ target }) {
      const words = { summary: "Edit", steps: ["Write"], rollback: ["Restore"], warnings: [], entities: [] };
      return { target, ...words, detail: context.text() };
    },
    async inspect({ id, detail }) {
      const text = context.text();
      if (text === detail || text === id) return { state: text === id ? "after" : "before" };
      return text === "half" ? { state: "partial" } : { state: "changed", reason: "the file was edited" };
    },
    execute: ({ id }) => applyEffect(`execute ${id}`, id),
    rollback: ({ id, detail }) => applyEffect(`rollback ${id}`, detail),
  };
  const send: Executor<string> = {
    ...edit,
    kind: "send",
    class: "disclosure",
    inspect: async () => ({ state: "unknown" }),
    execute: ({ id }) => applyEffect(`execute ${id}`),
    rollback: ({ id }) => applyEffect(`rollback ${id}`),
  };
  const context: FakeContext = {
    store,
    config,
    executors: [edit, send],
    clock: Date.now(),
    now: () => context.clock,
    during: () => undefined,
    text: () => read(file, "old"),
    setText: (text) => writeFileSync(file, text),
    effects: () => read(log, "").split("\n").filter(Boolean),
    [Symbol.dispose]: () => store[Symbol.dispose](),
  };
  return context;
}
