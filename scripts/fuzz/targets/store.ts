import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { openStore, type Store } from "../../../db/mod.ts";

/** An empty store for one input. Copying one is quicker than migrating one. */
export function openEmptyStore(folder: string): Store {
  const [empty, path] = [join(folder, "../empty.db"), join(folder, "secops.db")];
  if (!existsSync(empty)) openStore(empty)[Symbol.dispose]();
  copyFileSync(empty, path);
  const store = openStore(path);
  store.sqlite.run("PRAGMA synchronous = OFF");
  return store;
}
