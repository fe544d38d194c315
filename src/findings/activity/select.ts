/** Applies a filter to blocks. */
import type { Store } from "../../../db/mod.ts";
import { badParameter } from "../../base/mod.ts";
import { ATTACHMENT_TOOL, type GuardDecision, OUTCOMES } from "../../contracts/mod.ts";
import {
  type Block,
  buildBlocks,
  type Decision,
  type Dimension,
  decodeEntries,
  FLAGS,
  keepWithText,
  readBlocks,
  readCall,
  readColumn,
  readDecisions,
  readDictionary,
} from "./blocks/mod.ts";
import type { ActivityFilter } from "./filter.ts";
import { createHostMatcher, parseHost } from "./hosts.ts";
import { findPaths, type PathPattern, parsePath } from "./paths.ts";
import { findSessionFamily, findSessionsByHome, findSessionsInProject, requireRuntime } from "./session-filter.ts";

const DENIED = OUTCOMES.indexOf("denied");

/** One snapshot of the calls. It is valid inside the `store.read` that it was made in. */
export interface Snapshot {
  store: Store;
  /** The user's own home folder. */
  home: string;
  blocks: Block[];
  decisions(): Map<number, Decision>;
}

export function withSnapshot<Value>(store: Store, home: string, work: (snapshot: Snapshot) => Value): Value {
  let decisions: Map<number, Decision> | undefined;
  return store.read(() =>
    work({ store, home, blocks: readBlocks(store), decisions: () => (decisions ??= readDecisions(store)) }),
  );
}

/** The calls of one block that pass a filter. */
export interface Selection {
  /** A 1 for each such call. */
  calls: Uint8Array;
  times: Float64Array;
  /** For a dimension that the filter names, a 1 for each pair of a call and a name that matched. */
  pairs: Partial<Record<Dimension, Uint8Array>>;
}

export interface Selector {
  /** Those that may hold such calls. */
  blocks: Block[];
  select(block: Block): Selection | undefined;
}

type Step = (block: Block, selection: Selection) => void;

/** Some of a block's names, which count only in these sessions if any are given. */
interface NameMatch {
  names: Uint8Array | undefined;
  sessions?: Uint8Array;
}

function keepWithNames(dimension: Dimension, find: (block: Block) => NameMatch[]): Step {
  return (block, selection) => {
    const kept = new Uint8Array(selection.calls.length);
    for (const { names, sessions } of find(block)) {
      if (!names) continue;
      const [calls, entries] = [readColumn(block, "calls", dimension), readColumn(block, "entries", dimension)];
      const sessionOf = sessions && readColumn(block, "sessions");
      selection.pairs[dimension] ??= new Uint8Array(calls.length);
      const [pairs, selected] = [selection.pairs[dimension], selection.calls];
      for (let pair = 0; pair < calls.length; pair++) {
        const call = calls[pair] as number;
        if (!names[entries[pair] as number] || (sessionOf && !sessions[sessionOf[call] as number])) continue;
        pairs[pair] = 1;
        kept[call] = selected[call] as number;
      }
    }
    selection.calls = kept;
  };
}

/** A 1 for each of the block's names that is accepted. */
function markNames(block: Block, dimension: Dimension, accepts: (name: string) => boolean): Uint8Array {
  return Uint8Array.from(decodeEntries(readDictionary(block, dimension)), (name) => Number(accepts(name)));
}

/** A call has exactly one tool and one runtime, so their pairs are in step with the calls. */
function byOnlyName(dimension: "tools" | "runtimes", typed: string): Step {
  const wanted = typed.trim().toLowerCase();
  return (block, { calls }) => {
    const names = markNames(block, dimension, (name) => name.toLowerCase() === wanted);
    if (!names.includes(0)) return;
    const entries = readColumn(block, "entries", dimension);
    for (let call = 0; call < calls.length; call++) (calls[call] as number) &= names[entries[call] as number] as number;
  };
}

function withAnyName(dimension: Dimension): Step {
  return (block, selection) => {
    const [calls, selected] = [readColumn(block, "calls", dimension), selection.calls];
    const kept = new Uint8Array(selected.length);
    for (let pair = 0; pair < calls.length; pair++) {
      const call = calls[pair] as number;
      kept[call] = selected[call] as number;
    }
    selection.calls = kept;
  };
}

function byHost(typed: string): Step {
  const pattern = parseHost(typed);
  if (!pattern) throw badParameter("host", "Expected a host name, an address or a CIDR range");
  const accepts = createHostMatcher(pattern);
  return keepWithNames("hosts", (block) => [{ names: markNames(block, "hosts", accepts) }]);
}

function byPath({ store }: Snapshot, patterns: PathPattern[]): Step {
  const sessions = patterns.map(({ isHome }) => isHome && findSessionsByHome(store, isHome));
  return keepWithNames("files", (block) => {
    const files = readDictionary(block, "files");
    return patterns.map((pattern, at) => ({ names: findPaths(files, pattern), sessions: sessions[at] }));
  });
}

function bySession(sessions: Uint8Array): Step {
  return (block, { calls }) => {
    const sessionOf = readColumn(block, "sessions");
    for (let call = 0; call < calls.length; call++) if (!sessions[sessionOf[call] as number]) calls[call] = 0;
  };
}

/** A question that ended in a denial is both asked and blocked. */
function byGuard(decisions: Map<number, Decision>, wanted: readonly GuardDecision[]): Step {
  const wantsBlocked = wanted.includes("blocked");
  const bits = (wantsBlocked ? FLAGS.guardBlocked : 0) | (wanted.includes("asked") ? FLAGS.guardAsked : 0);
  const logged = [...decisions].sort(([a], [b]) => a - b);
  return (block, selection) => {
    const [seqs, flags] = [readColumn(block, "seqs"), readColumn(block, "flags")];
    const kept = new Uint8Array(flags.length);
    for (let call = 0, next = 0; call < kept.length; call++) {
      const [seq, flag] = [seqs[call] as number, flags[call] as number];
      while ((logged[next]?.[0] ?? Infinity) < seq) next++;
      const decision = logged[next]?.[0] === seq ? logged[next]?.[1].decision : undefined;
      const wasRefused = decision === "asked" && (flag & FLAGS.outcome) === DENIED;
      if (flag & bits || (decision && (wanted.includes(decision) || (wasRefused && wantsBlocked)))) {
        kept[call] = selection.calls[call] as number;
      }
    }
    selection.calls = kept;
  };
}

/** The decisions whose calls no transcript has, standing in for those calls. */
function blocksOfLoneDecisions({ store, decisions }: Snapshot): Block[] {
  const seqs = [...decisions().values()].flatMap(({ seq, callSeq }) => (callSeq === null ? seq : []));
  const records = seqs.sort((a, b) => a - b).flatMap((seq) => readCall(store, seq) ?? []);
  return [...buildBlocks(records.map((record) => ({ ...record, counted: 1 })))];
}

/** The cheap ones first, since a block is dropped as soon as none of its calls is left. */
function listSteps(snapshot: Snapshot, filter: ActivityFilter, having?: Dimension): Step[] {
  const { store, home } = snapshot;
  const { text, host, path, tool, runtime, project, session, guard } = filter;
  const steps: (Step | "" | undefined)[] = [
    session && bySession(findSessionFamily(store, session)),
    project && bySession(findSessionsInProject(store, project, home)),
    guard && byGuard(snapshot.decisions(), guard),
    runtime && byOnlyName("runtimes", requireRuntime(store, runtime)),
    tool && byOnlyName("tools", tool),
    host && byHost(host),
    path && byPath(snapshot, parsePath(path, home)),
    text && having && withAnyName(having),
    text?.trim() ? (block, { calls }) => keepWithText(block, calls, text) : undefined,
  ];
  return steps.filter((step) => typeof step === "function");
}

/**
 * An attachment, or a second record of a call, is not a tool call. It is selected where the question is what was
 * touched: if the filter names a host or a path, or with `wantsTouches`. Calls with no name in `having` may be left out.
 */
export function createSelector(
  snapshot: Snapshot,
  filter: ActivityFilter,
  { wantsTouches, having }: { wantsTouches?: boolean; having?: Dimension } = {},
): Selector {
  const { since = -Infinity, until = Infinity, outcomes = OUTCOMES, host, path, guard, tool } = filter;
  const hasUncounted = Boolean(wantsTouches || host || path || guard || tool?.toLowerCase() === ATTACHMENT_TOOL);
  const passes = Uint8Array.from({ length: 256 }, (_, flags) =>
    Number(
      outcomes.some((outcome) => OUTCOMES[flags & FLAGS.outcome] === outcome) &&
        (hasUncounted || !(flags & FLAGS.uncounted)),
    ),
  );
  const steps = listSteps(snapshot, filter, having);
  const blocks = guard ? [...snapshot.blocks, ...blocksOfLoneDecisions(snapshot)] : snapshot.blocks;
  return {
    blocks: blocks.filter(({ firstTime, lastTime }) => lastTime >= since && firstTime < until),
    select(block) {
      const [times, flags] = [readColumn(block, "times"), readColumn(block, "flags")];
      const calls = new Uint8Array(times.length);
      for (let call = 0; call < calls.length; call++) {
        const time = times[call] as number;
        if (time >= since && time < until) calls[call] = passes[flags[call] as number] as number;
      }
      const selection = { calls, times, pairs: {} };
      for (const step of steps) {
        if (!selection.calls.includes(1)) return undefined;
        step(block, selection);
      }
      return selection.calls.includes(1) ? selection : undefined;
    },
  };
}
