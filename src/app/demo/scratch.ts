import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore, type Store } from "../../../db/mod.ts";
import { makePrivateFolder } from "../../base/files/mod.ts";
import { type Config, loadConfig } from "../../base/settings/mod.ts";

/** A machine of its own: a home, an agent's state folder and an empty store. Disposing of it deletes them all. */
export interface Scratch extends Disposable {
  folder: string;
  /** The runtime's state folder, in its usual place under the scratch home. */
  state: string;
  store: Store;
  config: Config;
}

/** Nothing of the process's environment is passed on, so no real home, edge, model or webhook can be reached. */
export function openScratch(): Scratch {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "secops-demo-")));
  const home = join(folder, "home");
  const config = loadConfig(
    { dataDir: join(folder, "data") },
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
  return Math.round(Date.now() - days * 86_400_000);
}
