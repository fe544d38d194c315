import { existsSync } from "node:fs";
import type { Store } from "../../db/mod.ts";
import type { App } from "./app.ts";

/** The store, or undefined if there is none yet. On the command line, reading `app.store` would create one. */
export function findExistingStore(app: App): Store | undefined {
  return existsSync(app.config.dbPath) ? app.store : undefined;
}
