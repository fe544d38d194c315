import { existsSync } from "node:fs";
import type { Store } from "../../../db/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import type { Context } from "./context.ts";

/** The store, for a command to which a new and empty one would only hide a mistyped path. */
export function existingStore(context: Context): Store {
  const { dbPath } = context.config;
  if (existsSync(dbPath)) return context.store;
  throw new SecopsError(`There is no store at ${dbPath}. Check the path, or run ${context.command("live")} first`);
}
