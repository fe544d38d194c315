/** Recognises state folders among the files that a search found. */
import { join } from "node:path";
import type { FoundSource, Search, TextFormat } from "../../reader.ts";
import { realPathOrResolved } from "../../shared/discovery/paths.ts";
import { hasStateFiles, type StateFolder } from "../state/folder.ts";

const IN_STATE_FOLDER =
  /^(.*?)\/(?:agents\/[^/]+\/(?:sessions|agent)\/|state\/openclaw\.sqlite$|logs\/config-audit\.jsonl|cron\/jobs\.json$)/;
const IN_NEW_INSTALLATION = /\.(?:jsonl?|lock|md|bak)$|\/openclaw-agent\.sqlite[^/]*$/;
const NO_TRANSCRIPTS = "holds no transcripts that this release recognises, so no tool call was checked";

/**
 * The state folders at or below the root. Below it, a configuration file with no other state around it is taken to be
 * an example, and so is anything inside an agent's workspace.
 */
export function findStateFolders(root: string, files: string[]): string[] {
  const inner = files.filter((file) => file.startsWith(`${root}/`)).map((file) => file.slice(root.length));
  const candidates = new Set(["", ...inner.flatMap((file) => IN_STATE_FOLDER.exec(file)?.[1] ?? [])]);
  const folders = [...candidates].map((folder) => root + folder).filter(hasStateFiles);
  return folders.filter((folder) => !folders.some((other) => folder.startsWith(join(other, "workspace"))));
}

/** Without this, a readable configuration would make a scan look complete although no tool call was read. */
export function reportIfNoTranscripts(search: Search, { path }: StateFolder, transcripts: TextFormat): void {
  const { found, seen, skipped, errors } = search;
  const stores = ["agents", "sessions"].map((name) => `${realPathOrResolved(join(path, name))}/`);
  const isInStore = (file: string): boolean => stores.some((store) => `${file}/`.startsWith(store));
  const isOwnTranscript = ({ source, format }: FoundSource): boolean =>
    format === transcripts && source.path.startsWith(`${path}/`);
  if (found.some((entry) => isInStore(entry.source.path) || isOwnTranscript(entry))) return;
  if (errors.some(({ locator }) => isInStore(locator))) return;
  // A new installation has no transcripts yet, so that is only a skip. But files that we cannot read or do not expect
  // may be transcripts in a format that we do not know, and that is an error.
  const unexpected = [...seen.keys()].filter((file) => !IN_NEW_INSTALLATION.test(file));
  const isSuspect = [...skipped.map(({ locator }) => locator), ...unexpected].some(isInStore);
  (isSuspect ? errors : skipped).push({ locator: path, reason: NO_TRANSCRIPTS });
}
