/** Keeps KEV and EPSS up to date. Each is one file, which is fetched whole when it has changed. */

import { HOUR_MS, MIB } from "../../base/mod.ts";
import { importAdvisoryBytes } from "../advisories/mod.ts";
import { type FeedContext, getBytes, invalidResponse, missingFile } from "./http.ts";
import { addImport, type FeedOptions, type FeedProgress, newProgress } from "./progress.ts";
import { isDue, readState, saveState } from "./state.ts";

const INTERVAL_MS = { kev: 4 * HOUR_MS, epss: 12 * HOUR_MS };

export async function refreshKevOrEpss(context: FeedContext, { pause }: FeedOptions = {}): Promise<FeedProgress> {
  const { store, source } = context;
  const kind = source.name === "kev" ? "kev" : "epss";
  const name = `the ${kind.toUpperCase()} file`;
  const progress = newProgress();
  const { etag, checkedAt } = readState(store, source);
  if (!isDue(checkedAt, INTERVAL_MS[kind])) return progress;
  const response = await getBytes(context, { etag, maxBytes: 64 * MIB });
  if (response.kind === "missing") throw missingFile(context, "such file");
  if (response.kind === "unchanged") {
    saveState(store, source, { checkedAt: Date.now() });
    return progress;
  }
  const imported = await importAdvisoryBytes(store, { name, bytes: response.body }, { pause });
  if (!addImport(progress, imported, imported[kind]))
    throw invalidResponse(
      context,
      `${name} holds no entry: ${imported.problems[0]?.reason ?? "it is of another kind"}`,
    );
  // A file that could be read only in part is asked for again in the next cycle, in case it has been fixed.
  saveState(store, source, { etag: response.etag, checkedAt: imported.failed === 0 ? Date.now() : null });
  return progress;
}
