/** When each supply-chain collector and feed was last read, and its latest problem. */
import { isNotNull, max } from "drizzle-orm";
import { type Store, tables } from "../../../../db/mod.ts";
import { listAudit } from "../../../audit/mod.ts";
import { formatTime, SecopsError } from "../../../base/mod.ts";
import { cleanText } from "../../../base/redact/mod.ts";
import type { Config } from "../../../base/settings/mod.ts";
import type { ResearchSource, SourcesPage } from "../../../contracts/mod.ts";
import { listCycles } from "../../../fleet/runner/mod.ts";
import { enabledCollectors } from "../../../supply-chain/mod.ts";

const { feedStates, manifests, watchedPackages } = tables;
const MAX_MESSAGE_LENGTH = 1000;

type Problem = NonNullable<ResearchSource["problem"]>;

/** Lists the collectors that are switched on, and those that have ever been read. */
export function researchSources(store: Store, config: Config): Pick<SourcesPage, "research" | "settings_problem"> {
  let enabled: string[] = [];
  let settings_problem: string | null = null;
  try {
    enabled = enabledCollectors(config);
  } catch (error) {
    if (!(error instanceof SecopsError)) throw error;
    settings_problem = cleanText(error.message, MAX_MESSAGE_LENGTH);
  }
  const reads = lastReads(store);
  const problems = lastProblems(store);
  const names = [...new Set([...enabled, ...reads.keys(), ...problems.keys()])].sort();
  const research = names
    // A collector with several feeds, such as OSV with its ecosystems, is listed as those feeds.
    .filter((name) => !names.some((other) => other.startsWith(`${name}:`)))
    .map((name): ResearchSource => {
      const [collector = name] = name.split(":");
      const readAt = reads.get(name);
      const problem = problems.get(collector) ?? null;
      return { name, enabled: enabled.includes(collector), read_at: readAt ? formatTime(readAt) : null, problem };
    });
  return { research, settings_problem };
}

function lastReads(store: Store): Map<string, number | null> {
  const { db } = store;
  const { ecosystem, checkedAt } = watchedPackages;
  const feeds = db.select({ name: feedStates.name, at: feedStates.checkedAt }).from(feedStates).all();
  const registries = db
    .select({ name: ecosystem, at: max(checkedAt) })
    .from(watchedPackages)
    .groupBy(ecosystem);
  const inventory = db
    .select({ at: max(manifests.checkedAt) })
    .from(manifests)
    .get();
  const [imported] = listAudit(store, { subject: "advisories", limit: 1 });
  const others = [
    ...registries.all(),
    { name: "inventory", at: inventory?.at ?? null },
    { name: "imported_advisories", at: imported ? Date.parse(imported.time) : null },
  ];
  return new Map([...feeds, ...others.filter(({ at }) => at)].map(({ name, at }) => [name, at]));
}

function lastProblems(store: Store): Map<string, Problem> {
  const problems = new Map<string, Problem>();
  function keepLatest(name: string, at: string, message: string): void {
    if (at > (problems.get(name)?.at ?? ""))
      problems.set(name, { at, message: cleanText(message, MAX_MESSAGE_LENGTH) });
  }
  for (const { finished_at, collectors } of listCycles(store)) {
    for (const { name, state, message, reason } of collectors) {
      if (name !== "live" && state !== "succeeded") keepLatest(name, finished_at, message ?? reason ?? state);
    }
  }
  const { ecosystem, name, triedAt, problem } = watchedPackages;
  // With `max`, SQLite takes the other columns from the row that has the maximum.
  const latestFailures = store.db
    .select({ ecosystem, name, triedAt: max(triedAt), problem })
    .from(watchedPackages)
    .where(isNotNull(problem))
    .groupBy(ecosystem)
    .all();
  for (const { ecosystem, name, triedAt, problem } of latestFailures) {
    keepLatest(ecosystem, formatTime(triedAt ?? 0), `${name}: ${problem}`);
  }
  return problems;
}
