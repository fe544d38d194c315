import { statSync } from "node:fs";
import { dirname } from "node:path";
import { compareText } from "../../../base/mod.ts";
import { isCopyOfDatabase, isEarlierCopy, sessionIdFromFileName } from "../../openclaw/file-names.ts";
import type { Source } from "../../source.ts";
import { openFile } from "../stream/input.ts";
import { type Format, firstMessageTime } from "./detect-format.ts";

export interface Found {
  source: Source;
  format: Format;
}

interface Ranked {
  source: Source;
  tier: number;
  /** The same for the files of one session. */
  group: string;
  isCopy: boolean;
  started: number;
}

/** Orders sources so that, of the copies of a session, the one that reaches furthest back is read first. */
export async function inReadingOrder(found: Found[]): Promise<Source[]> {
  const ranked = found.map(rank);
  const copied = new Set(ranked.filter(({ isCopy }) => isCopy).map(({ group }) => group));
  for (const entry of ranked) {
    if (copied.has(entry.group)) entry.started = await startOf(entry.source.path);
  }
  return ranked.sort(compare).map(({ source }) => source);
}

function rank({ source, format }: Found): Ranked {
  const { path } = source;
  const isTranscript = format === "openclaw";
  const group = isTranscript ? `${dirname(path)}/${sessionIdFromFileName(path)}` : path;
  if (format === "gateway-log")
    return { source, tier: 0, group: dirname(path), isCopy: false, started: modifiedAt(path) };
  return { source, tier: tierOf(format, path), group, isCopy: isTranscript && isEarlierCopy(path), started: 0 };
}

/** Files are the older store, so they precede databases. Replay files hold the least of each event, and come last. */
function tierOf(format: Format, path: string): number {
  if (format === "replay") return 3;
  if (format === "sqlite") return 1;
  return isCopyOfDatabase(path) ? 2 : 0;
}

/** Names do not order logs: rotated copies count backwards. */
function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

async function startOf(path: string): Promise<number> {
  try {
    using input = openFile(path);
    return (await firstMessageTime(input)) ?? 0;
  } catch {
    // Reading the source will report it.
    return 0;
  }
}

function compare(a: Ranked, b: Ranked): number {
  return (
    a.tier - b.tier ||
    compareText(a.group, b.group) ||
    a.started - b.started ||
    Number(b.isCopy) - Number(a.isCopy) ||
    compareText(a.source.path, b.source.path)
  );
}
