import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore, type Store } from "../../../db/mod.ts";
import { makePrivateFolder } from "../../base/files/mod.ts";
import { DAY_MS } from "../../base/mod.ts";
import { type Config, loadConfig } from "../../base/settings/mod.ts";

/** They stand in the data folder, so that any later command on it sees the same machine, wherever the demo is moved. */
const SETTINGS = "SECOPS_DEMO_HOME=../home\nSECOPS_RUNNER_NAME=dev-laptop\n";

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
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "secops-demo-")));
  const dataDir = join(folder, "data");
  makePrivateFolder(dataDir);
  writeFileSync(join(dataDir, "secops.env"), SETTINGS, { mode: 0o600 });
  const config = loadConfig({ dataDir }, { USER: "you" });
  const { home } = config;
  makePrivateFolder(home);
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
