/** Times the findings page and its routes in Chromium, with 100,000 findings: `bun bench/dashboard.ts [FINDINGS]`. */
import { type Store, writeMeta } from "../db/mod.ts";
import { launchChromium } from "../scripts/screenshots/chromium.ts";
import { startCore } from "../scripts/screenshots/core.ts";
import { openTab } from "../scripts/screenshots/tab.ts";
import { builtInRuleFiles } from "../src/detection/rules/mod.ts";
import { median } from "./measure.ts";

const TOTAL = Number(process.argv[2] ?? 100_000);
const RUNS = 5;
const SPREAD_MS = 90 * 86_400_000;
const QUERIES = ["", "severity=critical", "since=24h", "rule=secret-sent", "tactic=exfiltration", "search=absent"];
/** Measures the time from the start of navigation to the first frame that shows both the rows and the chart. */
const WATCH = `window.shown = new Promise((done) => new MutationObserver((_, watch) => {
  if (!document.querySelector(".queue-rows tbody tr") || !document.querySelector(".queue-bars rect")) return;
  watch.disconnect();
  requestAnimationFrame(() => setTimeout(() => done(performance.now())));
}).observe(document, { childList: true, subtree: true }))`;

const findingId = (n: number): string => `OCF-${Bun.hash(`${n}`).toString(16).padStart(16, "0").toUpperCase()}`;

/** The worst case: every finding needs attention and none is in the ontology yet. Each has one to three rules. */
function fill({ store }: { store: Store }): void {
  const rules = builtInRuleFiles().flatMap((file) => file.rules);
  const { sqlite } = store;
  const addFinding = sqlite.query(`INSERT INTO findings (id, title, severity, status, disposition, runtime, first_seen,
    last_seen, last_run, revision) VALUES (?1, ?2, ?3, 'open', 'unreviewed', 'openclaw', ?4, ?4, 1, ?5)`);
  const addRule = sqlite.query(
    "INSERT INTO finding_rules (finding_id, rule, seq, severity, headline, wording) VALUES (?, ?, 1, ?, ?, ?)",
  );
  const addEvidence = sqlite.query(`INSERT INTO evidence (finding_id, seq, event_id, kind, time, tool, summary, outcome,
    locator, weight) VALUES (?1, 1, printf('%024x', ?2), 'call', ?3, 'exec', 'cat ' || ?2, 'succeeded', 'log', 1)`);
  sqlite.run("PRAGMA cache_size = -200000");
  store.write(() => {
    for (let n = 0; n < TOTAL; n++) {
      const [finding, time] = [findingId(n), Date.now() - Math.round((n / TOTAL) * SPREAD_MS)];
      const own = rules.slice(n % rules.length).slice(0, 1 + (Math.floor(n / rules.length) % 3));
      const { title = "", severity = "LOW" } = own[0] ?? {};
      addFinding.run(finding, title, severity, time, n + 1);
      for (const { id, severity, title, why, advice, harmless, attack_types, mitre } of own) {
        addRule.run(
          finding,
          id,
          severity,
          title,
          JSON.stringify({ title, why, advice, harmless, attack_types, mitre }),
        );
      }
      addEvidence.run(finding, n, time);
    }
    writeMeta(store, "revision", TOTAL);
    writeMeta(store, "last_run_at", Date.now());
  });
}

/** Also reports the CPU time of this process, which runs the server, since a busy machine inflates elapsed time. */
async function medianOf(measure: (run: number) => Promise<number>): Promise<string> {
  const [times, used]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const before = process.cpuUsage();
    times.push(await measure(run));
    const { user, system } = process.cpuUsage(before);
    used.push((user + system) / 1000);
  }
  return `${Math.round(median(times))} ms (CPU ${Math.round(median(used))})`;
}

await using core = await startCore(fill);
await using browser = await launchChromium();
const { page } = await openTab(browser, core);
await page.addInitScript(WATCH);

const opening = await medianOf(async () => {
  await page.goto("/findings");
  return page.evaluate<number>("shown");
});
console.log(`With ${TOTAL} findings, rows and chart are shown ${opening} after the navigation starts`);

// Move to a page that makes almost no requests of its own.
await page.goto("/findings/none");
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
    list: await medianOf(() => timed(`findings?limit=50&${query}`)),
    summary: await medianOf(() => timed(`findings/summary?${query}`)),
  };
}
console.table(table);

const triage = await medianOf((run) =>
  timed("findings/triage", { ids: Array.from({ length: 50 }, (_, n) => findingId(run * 50 + n)), status: "closed" }),
);
console.log(`Triage of 50, while all the findings wait to be projected: ${triage}`);
