/** The queue with 100,000 findings, in real Chromium and route by route: `bun bench/dashboard.ts [FINDINGS]`. */
import { nextCount, type Store, tables, writeMeta } from "../db/mod.ts";
import { launchChromium } from "../scripts/screenshots/chromium.ts";
import { startCore } from "../scripts/screenshots/core.ts";
import { openVisit } from "../scripts/screenshots/visit.ts";
import { builtInRuleFiles } from "../src/rules/mod.ts";
import { median } from "./measure.ts";

const TOTAL = Number(process.argv[2] ?? 100_000);
const RUNS = 5;
const SPREAD_MS = 90 * 86_400_000;
const QUERIES = ["", "severity=critical", "since=24h", "rule=secret-sent", "tactic=exfiltration", "search=absent"];
/** The time from the start of the navigation to the frame after both the rows and the chart are there. */
const WATCH = `window.shown = new Promise((done) => new MutationObserver((_, watch) => {
  if (!document.querySelector(".queue-rows tbody tr") || !document.querySelector(".queue-bars rect")) return;
  watch.disconnect();
  requestAnimationFrame(() => setTimeout(() => done(performance.now())));
}).observe(document, { childList: true, subtree: true }))`;

const idOf = (n: number): string => `OCF-${Bun.hash(`${n}`).toString(16).padStart(16, "0").toUpperCase()}`;

/** The worst case: all need attention, and none is projected. Each has one to three real rules. */
function fill({ store }: { store: Store }): void {
  const rules = builtInRuleFiles().flatMap((file) => file.rules);
  store.write(() => {
    for (let n = 0; n < TOTAL; n++) {
      const [findingId, time] = [idOf(n), Date.now() - Math.round((n / TOTAL) * SPREAD_MS)];
      const own = rules.slice(n % rules.length).slice(0, 1 + (n % 3));
      const { title = "", severity = "LOW" } = own[0] ?? {};
      const state = { status: "open", disposition: "unreviewed", runtime: "openclaw", lastRun: 1 } as const;
      const seen = { firstSeen: time, lastSeen: time, revision: nextCount(store, "revision") };
      store.db
        .insert(tables.findings)
        .values({ id: findingId, title, severity, ...state, ...seen })
        .run();
      const matched = own.map(({ id, severity, title, why, advice, harmless, attack_types, mitre }) => {
        const wording = { title, why, advice, harmless, attack_types, mitre };
        return { findingId, rule: id, seq: n, severity, headline: title, wording };
      });
      store.db.insert(tables.findingRules).values(matched).run();
      const call = { kind: "call", tool: "exec", summary: `cat file-${n}`, outcome: "succeeded" } as const;
      const place = { findingId, seq: n, eventId: `${n}`.padStart(24, "0"), time, locator: `log:${n}`, weight: 1 };
      store.db
        .insert(tables.evidence)
        .values({ ...call, ...place })
        .run();
    }
    writeMeta(store, "last_run_at", Date.now());
  });
}

async function medianOf(measure: (run: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure(run));
  return Math.round(median(times));
}

await using core = await startCore(fill);
await using browser = await launchChromium();
const { page } = await openVisit(browser, core);
await page.addInitScript(WATCH);

const opening = await medianOf(async () => {
  await page.goto("/findings");
  return page.evaluate<number>("shown");
});
console.log(`With ${TOTAL} findings, rows and chart are shown ${opening} ms after the navigation starts`);

// A page of the same origin that asks for nothing itself.
await page.goto("/healthz");
function timed(path: string, body?: object): Promise<number> {
  const init = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return page.evaluate(`(async () => {
    const start = performance.now();
    const response = await fetch("/api/v1/${path}", ${JSON.stringify(init)});
    const text = await response.text();
    if (!response.ok) throw new Error(text);
    return performance.now() - start;
  })()`);
}

const table: Record<string, object> = {};
for (const query of QUERIES) {
  table[query || "(none)"] = {
    "list, ms": await medianOf(() => timed(`findings?limit=50&${query}`)),
    "summary, ms": await medianOf(() => timed(`findings/summary?${query}`)),
  };
}
console.table(table);

const triage = await medianOf((run) =>
  timed("findings/triage", { ids: Array.from({ length: 50 }, (_, n) => idOf(run * 50 + n)), status: "closed" }),
);
console.log(`Triage of 50, while all the findings wait to be projected: ${triage} ms`);
