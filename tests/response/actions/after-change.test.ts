import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "../../../db/mod.ts";
import {
  approve,
  execute,
  findActions,
  perform,
  propose,
  reject,
  rollback,
  showAction,
} from "../../../src/app/actions.ts";
import { type App, createApp } from "../../../src/app/mod.ts";
import { loadConfig } from "../../../src/base/settings/mod.ts";
import { listActions } from "../../../src/response/actions/mod.ts";
import { useFolders } from "../../db/scratch.ts";

const newFolder = useFolders();
const BY = { actor: "dana" };
const DENIAL = { kind: "deny_host", target: "bad.example.com", ...BY };

/** An `App` whose `afterChange` only notes the state of the latest action. */
function recordingApp(): App & Disposable & { seen: unknown[] } {
  const dataDir = newFolder();
  const config = loadConfig({ dataDir }, { HOME: dataDir });
  const store = openStore(config.dbPath);
  const seen: unknown[] = [];
  return {
    ...createApp(store, config, { warn: console.warn }),
    seen,
    afterChange: async () => seen.push(listActions(store)[0]?.state),
    [Symbol.dispose]: () => store[Symbol.dispose](),
  };
}

test("afterChange follows each step", async () => {
  using app = recordingApp();
  const { id } = await propose(app, DENIAL);
  await approve(app, id, BY);
  await execute(app, id, BY);
  await rollback(app, id, BY);
  await reject(app, (await propose(app, DENIAL)).id, BY);
  await perform(app, DENIAL);
  expect(app.seen).toEqual(["proposed", "approved", "executed", "rolled_back", "proposed", "rejected", "executed"]);
});

test("afterChange follows a step that throws", async () => {
  using app = recordingApp();
  const { id } = await propose(app, { kind: "publish", target: "npm:a@1.0.0", ...BY });
  await approve(app, id, BY);
  writeFileSync(join(app.config.dataDir, "publications"), "A file is in the folder's place");
  await expect(execute(app, id, BY)).rejects.toThrow();
  expect(app.seen).toHaveLength(3);
});

test.each([
  ["a listing", (app: App) => findActions(app, {})],
  ["showing it", (app: App, id: string) => showAction(app, id)],
  ["a refused step", (app: App, id: string) => expect(execute(app, id, BY)).rejects.toThrow("has expired")],
])("afterChange follows an expiry that is recorded by %s, and not a plain read", async (_name, notice) => {
  using app = recordingApp();
  const { id } = await approve(app, (await propose(app, DENIAL)).id, BY);
  await findActions(app, {});
  await showAction(app, id);
  app.store.sqlite.run("UPDATE action_approvals SET expires_at = 1");
  await notice(app, id);
  expect(app.seen).toEqual(["proposed", "approved", "expired"]);
});
