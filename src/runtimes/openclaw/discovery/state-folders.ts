/** Finds OpenClaw's state folders among what a search met. */
import { join } from "node:path";
import type { Found } from "../../shared/discovery/reading-order.ts";
import { realPathOrResolved, type Search } from "../../shared/discovery/search.ts";
import { configIdentity, findConfigPath, hasStateFiles, type StateFolder } from "../state/folder.ts";
import type { StateOptions } from "../state/source.ts";
import { findOwner } from "./owner.ts";

const IN_STATE_FOLDER =
  /^(.*?)\/(?:agents\/[^/]+\/(?:sessions|agent)\/|state\/openclaw\.sqlite$|logs\/config-audit\.jsonl|cron\/jobs\.json$)/;
const IN_NEW_INSTALLATION = /\.(?:jsonl?|lock|md|bak)$|\/openclaw-agent\.sqlite[^/]*$/;
const NO_TRANSCRIPTS = "holds no transcripts that this release recognises, so no tool call was checked";

/**
 * The root, and the folders below it that are laid out as a state folder. A configuration with nothing around it is
 * taken for an example, and so is anything in an agent's workspace.
 */
export function findStateFolders(root: string, files: string[]): string[] {
  const inner = files.filter((file) => file.startsWith(`${root}/`)).map((file) => file.slice(root.length));
  const candidates = new Set(["", ...inner.flatMap((file) => IN_STATE_FOLDER.exec(file)?.[1] ?? [])]);
  const folders = [...candidates].map((folder) => root + folder).filter(hasStateFiles);
  return folders.filter((folder) => !folders.some((other) => folder.startsWith(join(other, "workspace"))));
}

export function addState(search: Search, found: Pick<StateFolder, "path" | "config"> & StateOptions): void {
  const path = realPathOrResolved(found.path);
  const isOwn =
    found.config === undefined || realPathOrResolved(found.config) === realPathOrResolved(findConfigPath({ path }));
  const state = { ...found, path, config: isOwn ? undefined : found.config, ...findOwner(found.path, search) };
  if (!(found.settingsOnly && search.states.has(configIdentity(state))))
    search.states.set(configIdentity(state), state);
}

/** A configuration that can be read must not make up for transcripts that cannot. */
export function requireTranscripts({ found, seen, skipped, errors }: Search, { path }: StateFolder): void {
  const stores = ["agents", "sessions"].map((name) => `${realPathOrResolved(join(path, name))}/`);
  const isInside = (file: string): boolean => stores.some((store) => `${file}/`.startsWith(store));
  const holdsCalls = ({ source, format }: Found): boolean =>
    format === "openclaw" && source.path.startsWith(`${path}/`);
  if (found.some((entry) => isInside(entry.source.path) || holdsCalls(entry))) return;
  if (errors.some(({ locator }) => isInside(locator))) return;
  // A new installation has none yet. Files that we cannot read or place may be a store that we do not know.
  const strangers = [...seen.keys()].filter((file) => !IN_NEW_INSTALLATION.test(file));
  const isSuspect = [...skipped.map(({ locator }) => locator), ...strangers].some(isInside);
  (isSuspect ? errors : skipped).push({ locator: path, reason: NO_TRANSCRIPTS });
}
