/** Which sessions touched the indicators of a list. */
import { perStore, type Store } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { IndicatorHit, ListedKind } from "../../contracts/mod.ts";
import {
  decodeEntries,
  eachBlock,
  findHome,
  formatPackage,
  readCall,
  readColumn,
  readDictionary,
} from "./blocks/mod.ts";
import type { ActivityFilter } from "./filter.ts";
import { type Candidate, indexIndicators } from "./indicator-index.ts";
import type { Indicator } from "./indicator-list.ts";
import { createSelector, type Snapshot } from "./select.ts";

const MAX_MATCHED = 20;
const MAX_MEMOIZED = 50_000;
const EXACT_VERSION = /^[v=]*(\d+\.\d+\.\d[\w.+-]*)$/;

/** One name of one call. */
interface Touch {
  name: string;
  seq: number;
  time: number;
  session: number;
}

interface Tally {
  calls: number;
  first: number;
  last: number;
}

interface Hit {
  kind: ListedKind;
  matched: Set<string>;
  /** The calls of the current block, each of which counts once. */
  seqs: Set<number>;
  sessions: Map<number, Tally & { seq: number }>;
}

const statements = perStore(({ sqlite }) => ({
  project: sqlite.prepare<{ project: string | null }, [id: number]>("SELECT project FROM sessions WHERE id = ?"),
}));

/** An install that pins no exact version may have got the listed one, so it matches too. */
function mayBeVersion(installed: string | undefined, listed: string, isPypi: boolean): boolean {
  const pinned = (isPypi ? /^(\d[\w.+!-]*)$/ : EXACT_VERSION).exec(installed ?? "")?.[1];
  const bare = (version: string): string => version.replace(/^v/, "").replace(/(?:\.0)+$/, "");
  if (pinned !== undefined) return bare(pinned) === bare(listed);
  const isRange = !isPypi && /^[\^~<>]|^\d/.test(installed ?? "") && EXACT_VERSION.test(listed);
  return !isRange || Bun.semver.satisfies(listed, installed ?? "");
}

/** Whether the text has the URL's path after its host, and not just the start of a longer name. */
function hasUrl(summary: string, host: string, rest: string): boolean {
  const url = `${RegExp.escape(host)}\\.?(?::\\d+)?(?:${RegExp.escape(rest)}|:${RegExp.escape(rest.slice(1))})`;
  return new RegExp(`${url}(?![\\w-])`, "i").test(summary);
}

/** What to show as matched, if the call really does match. The index has only its names. */
function confirm(store: Store, candidate: Candidate, { name, seq, session }: Touch): string | undefined {
  const { indicator, meaning, isHome } = candidate;
  // Caches and checkouts name their folders after domains, so what may be a domain matches only a path's last name.
  if (meaning.kind === "path" && indicator.meanings.some(({ kind }) => kind === "domain")) {
    return name.endsWith(`/${meaning.path}`) ? name : undefined;
  }
  if (isHome) return isHome(findHome(statements(store).project.get(session)?.project ?? null)) ? name : undefined;
  if (meaning.kind === "url") {
    return hasUrl(readCall(store, seq)?.summary ?? "", name, meaning.rest) ? name : undefined;
  }
  if (meaning.kind !== "package") return name;
  const listed = meaning.package.version;
  const install = readCall(store, seq)?.packages.find(
    (each) => each.name === name && (!listed || mayBeVersion(each.version, listed, name.startsWith("pypi:"))),
  );
  return install && formatPackage(install);
}

function record(hit: Hit, matched: string, { seq, time, session }: Touch): void {
  if (hit.matched.size < MAX_MATCHED) hit.matched.add(matched);
  if (hit.seqs.has(seq)) return;
  hit.seqs.add(seq);
  const { calls = 0, first = time, last = time } = hit.sessions.get(session) ?? {};
  hit.sessions.set(session, { seq, calls: calls + 1, first: Math.min(first, time), last: Math.max(last, time) });
}

function formatTally({ calls, first, last }: Tally): Pick<IndicatorHit, "calls" | "first_seen" | "last_seen"> {
  return { calls, first_seen: formatTime(first), last_seen: formatTime(last) };
}

function describeHit(store: Store, { text, line }: Indicator, { kind, matched, sessions }: Hit): IndicatorHit {
  const tallies = [...sessions.values()].sort((a, b) => b.last - a.last || b.seq - a.seq);
  const total = tallies.reduce<Tally>(
    (sum, each) => ({
      calls: sum.calls + each.calls,
      first: Math.min(sum.first, each.first),
      last: Math.max(sum.last, each.last),
    }),
    { calls: 0, first: Infinity, last: 0 },
  );
  return {
    ...{ indicator: text, kind, line, matched: [...matched].sort(), ...formatTally(total) },
    sessions: tallies.map((tally) => {
      const { session = null, runtime = "", project = null } = readCall(store, tally.seq) ?? {};
      return { session, runtime, project, ...formatTally(tally) };
    }),
  };
}

export function findIndicators(snapshot: Snapshot, indicators: Indicator[], filter: ActivityFilter): IndicatorHit[] {
  const { store, home } = snapshot;
  const index = indexIndicators(indicators, home);
  const { blocks, select } = createSelector(snapshot, filter, { wantsTouches: true });
  const hits = new Map<Indicator, Hit>();
  const known = new Map<string, Candidate[]>();
  for (const block of eachBlock(blocks)) {
    const selection = select(block);
    if (!selection) continue;
    const [seqs, sessions] = [readColumn(block, "seqs"), readColumn(block, "sessions")];
    for (const [dimension, findCandidates] of index) {
      const names = decodeEntries(readDictionary(block, dimension));
      if (known.size > MAX_MEMOIZED) known.clear();
      const candidates = names.map((name) => known.getOrInsertComputed(name, findCandidates));
      const entries = readColumn(block, "entries", dimension);
      for (const [pair, call] of readColumn(block, "calls", dimension).entries()) {
        const entry = entries[pair] as number;
        for (const candidate of selection.calls[call] ? (candidates[entry] ?? []) : []) {
          const [seq = 0, time = 0, session = 0] = [seqs[call], selection.times[call], sessions[call]];
          const touch = { name: names[entry] as string, seq, time, session };
          const matched = confirm(store, candidate, touch);
          if (matched === undefined) continue;
          const newHit = (): Hit => ({
            kind: candidate.meaning.kind,
            matched: new Set(),
            seqs: new Set(),
            sessions: new Map(),
          });
          record(hits.getOrInsertComputed(candidate.indicator, newHit), matched, touch);
        }
      }
    }
    for (const hit of hits.values()) hit.seqs.clear();
  }
  return [...hits].map(([indicator, hit]) => describeHit(store, indicator, hit)).sort((a, b) => a.line - b.line);
}
