/** The state folders to list extensions in. This runs outside a scan, so there is no discovery to find them. */
import type { Account } from "../../reader.ts";
import { RUNTIMES } from "../../registry.ts";
import { createContext } from "../../shared/context.ts";
import { listAccounts } from "../../shared/discovery/accounts.ts";
import { realPathOrResolved } from "../../shared/discovery/paths.ts";
import { defaultStateFolders, movedConfigs } from "../discovery/locations.ts";
import { findOwner } from "../discovery/owner.ts";
import { OPENCLAW } from "../runtime-name.ts";
import type { StateFolder } from "../state/folder.ts";

/** In our own home, and in those of `SECOPS_HOMES`. They need not exist. */
export function allDefaultStateFolders(ours: Account): string[] {
  return listAccounts(ours).flatMap(defaultStateFolders);
}

/** Each folder once, by its real path, with its owner and with any configuration that a variable gives it. */
export function toStateFolders(paths: readonly string[], ours: Account): StateFolder[] {
  const context = createContext(OPENCLAW, RUNTIMES);
  const moved = new Map(movedConfigs(ours).map(({ path, config }) => [realPathOrResolved(path), config]));
  return [...Map.groupBy(paths, (path) => realPathOrResolved(path))].map(([path, [first = path]]) => ({
    path,
    config: moved.get(path),
    ...findOwner(first, ours, context),
  }));
}
