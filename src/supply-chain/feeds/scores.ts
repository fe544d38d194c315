/** Keeps KEV and EPSS current. Each is one file, fetched whole when it has changed. */

import { HOUR_MS, MIB } from "../../base/mod.ts";
import { importAdvisoryBytes } from "../advisories/mod.ts";
import { brokenReply, getBytes, notFound, type Visit } from "./http.ts";
import { type FeedOptions, type FeedProgress, newProgress, noteImport } from "./progress.ts";
import { isDue, readState, saveState } from "./state.ts";

const INTERVAL_MS = { kev: 4 * HOUR_MS, epss: 12 * HOUR_MS };

export async function refreshScores(visit: Visit, { pause }: FeedOptions = {}): Promise<FeedProgress> {
  const { store, source } = visit;
  const kind = source.name === "kev" ? "kev" : "epss";
  const name = `the ${kind.toUpperCase()} file`;
  const progress = newProgress();
  const { etag, checkedAt } = readState(store, source);
  if (!isDue(checkedAt, INTERVAL_MS[kind])) return progress;
  const reply = await getBytes(visit, { etag, maxBytes: 64 * MIB });
  if (reply.kind === "missing") throw notFound(visit, "such file");
  if (reply.kind === "unchanged") {
    saveState(store, source, { checkedAt: Date.now() });
    return progress;
  }
  const imported = await importAdvisoryBytes(store, { name, bytes: reply.body }, { pause });
  if (!noteImport(progress, imported, imported[kind]))
    throw brokenReply(visit, `${name} holds no entry: ${imported.problems[0]?.reason ?? "it is of another kind"}`);
  // One that was read only in part is asked for again, in case it has been mended.
  saveState(store, source, { etag: reply.etag, checkedAt: imported.failed === 0 ? Date.now() : null });
  return progress;
}
