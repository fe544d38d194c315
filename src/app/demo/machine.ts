import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore, type Store } from "../../../db/mod.ts";
import { makePrivateFolder } from "../../base/files/mod.ts";
import { DAY_MS } from "../../base/mod.ts";
import { type Config, DEMO_FOLDER, loadConfig } from "../../base/settings/mod.ts";

/** An isolated machine: a home folder, an agent's state folder and an empty store. Disposing of it deletes them all. */
export interface DemoMachine extends Disposable {
  folder: string;
  /** OpenClaw's state folder, in its default location under the demo's home folder. */
  state: string;
  store: Store;
  config: Config;
}

/** The process's environment is not passed on, so the demo cannot reach a real home, edge, model or webhook. */
export function createDemoMachine(): DemoMachine {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), DEMO_FOLDER.prefix)));
  const home = join(folder, DEMO_FOLDER.home);
  const config = loadConfig(
    { dataDir: join(folder, DEMO_FOLDER.data) },
    { HOME: home, USER: "you", SECOPS_RUNNER_NAME: "dev-laptop" },
  );
  makePrivateFolder(home);
  makePrivateFolder(config.dataDir);
  const store = openStore(config.dbPath);
  return {
    folder,
    state: join(home, ".openclaw"),
    store,
    config,
    [Symbol.dispose]() {
      store[Symbol.dispose]();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** In epoch milliseconds. */
export function daysAgo(days: number): number {
  return Math.round(Date.now() - days * DAY_MS);
}
