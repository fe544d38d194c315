import type { Store } from "../../../db/mod.ts";
import { type Effect, formatTime, type Outcome } from "../../contracts/mod.ts";
import { addPackage, type Package, packageOf } from "../packages.ts";
import { assetId, type Draft, seen, shorten } from "../records.ts";

/** These use a project's own copy of a tool if it has one, and fetch the package only if not. */
const RUNNERS = new Set(["npx", "bunx", "pnpx"]);
const UNCERTAIN = 0.5;

// Few calls install anything, so SQLite picks them out by their text and only those are parsed.
const CALLS = `
  SELECT t.session_id AS session, e.time, e.outcome, e.effects
  FROM json_each(?) j CROSS JOIN threads t ON t.session_id = j.value CROSS JOIN events e ON e.thread_id = t.id
  WHERE e.kind = 'call' AND instr(e.effects, '"kind":"install"') ORDER BY e.seq`;

interface Call {
  session: number;
  time: number;
  outcome: Outcome;
  effects: string;
}

interface Install {
  package: Package;
  time: number;
  outcome: Outcome;
  /** The call only ran the tool, which may have been there already. */
  maybeLocal: boolean;
}

/** Every attempt of these sessions to install a package. */
export function installsBySession({ sqlite }: Store, sessions: number[]): Map<number, Install[]> {
  const calls = sqlite.query<Call, [string]>(CALLS).all(JSON.stringify(sessions));
  const grouped = Map.groupBy(calls, ({ session }) => session);
  return new Map(Array.from(grouped, ([session, own]) => [session, own.flatMap(installsIn)]));
}

function installsIn({ time, outcome, effects }: Call): Install[] {
  return (JSON.parse(effects) as Effect[]).flatMap((effect) => {
    const named = packageOf(effect);
    const maybeLocal = RUNNERS.has(effect.program ?? "") && effect.value === undefined;
    return named ? [{ package: named, time, outcome, maybeLocal }] : [];
  });
}

function isCertain({ outcome, maybeLocal }: Install): boolean {
  return outcome === "succeeded" && !maybeLocal;
}

/** One relationship for each package, as certain as the session's best attempt at it. */
export function addInstalls(draft: Draft, run: { id: string; observedAt: string }, installs: Install[]): void {
  const { records } = draft;
  for (const [to, attempts] of Map.groupBy(installs, ({ package: { id, version } }) => version ?? id)) {
    const link = { type: "RUN_INSTALLED_PACKAGE", from: run.id, to };
    const ran = attempts.filter(({ outcome }) => outcome !== "denied");
    // A failed call counts: in `npm install x && npm test` it may be the tests that failed.
    const best = ran.find(isCertain) ?? ran.find(({ maybeLocal }) => !maybeLocal) ?? ran[0];
    if (!best) {
      // It may have been projected while the call was still waiting for its answer.
      records.withdrawals.push({ ...link, observed_at: run.observedAt });
      continue;
    }
    const moments = ran.map(({ time }) => time).sort((a, b) => a - b);
    const times = seen(run.observedAt, moments[0] ?? best.time, moments.at(-1));
    addPackage(records, best.package, times);
    records.relationships.push({
      ...link,
      confidence: isCertain(best) ? 1 : UNCERTAIN,
      properties: { outcome: best.outcome, ...(best.maybeLocal && { maybe_local: true }) },
      ...times,
    });
    if (!isCertain(best)) continue;
    const event = {
      id: run.id,
      type: "package.installed",
      time: formatTime(best.time),
      summary: shorten(`Installed ${to}`),
      hosted: { properties: { package: to } },
    };
    for (const entity_id of [run.id, assetId(draft), to])
      records.events.push({ ...event, entity_id, properties: { session: run.id } });
  }
}
