/** Times the edge's findings list with 100,000 findings from 200 machines: `bun bench/fleet-findings.ts`. */

import { formatTime, SEVERITIES } from "../src/base/mod.ts";
import { DISPOSITIONS, SCHEMA_VERSION, STATUSES } from "../src/contracts/mod.ts";
import { median } from "./measure.ts";
import { READ_TOKEN, startMetered } from "./metered-edge.ts";

const [MACHINES, FINDINGS_PER_MACHINE, RUNS] = [200, 500, 5];
const TOKEN = "example-bridge-00000000000000";
const QUERIES = ["", "status=open&min_severity=high", "runner=machine-7", "since=24h", "rule=rule-3", "search=absent"];

await using edge = await startMetered(TOKEN);
for (let machine = 0; machine < MACHINES; machine++) {
  const entities = Array.from({ length: FINDINGS_PER_MACHINE }, (_, at) => {
    const n = machine * FINDINGS_PER_MACHINE + at;
    const state = { severity: SEVERITIES[n % 5], status: STATUSES[n % 4], disposition: DISPOSITIONS[n % 3] };
    return {
      id: `finding:svc:OCF-${`${n}`.padStart(16, "0")}`,
      type: "finding",
      name: "A secret was sent to another host",
      last_seen: formatTime(Date.now() - at * 3_600_000),
      properties: { ...state, runtime: "openclaw", rules: [`rule-${n % 41}`] },
    };
  });
  const header = { schema_version: SCHEMA_VERSION, workspace: "default", source: `runner:machine-${machine}` };
  await edge.send("ontology/sync", TOKEN, JSON.stringify({ ...header, entities, relationships: [] }));
}

const table: Record<string, object> = {};
for (const query of QUERIES) {
  const runs: { ms: number; rowsRead: number }[] = [];
  for (let run = 0; run < RUNS; run++) runs.push(await edge.send(`findings?${query}`, READ_TOKEN));
  table[query || "(none)"] = { ms: Math.round(median(runs.map(({ ms }) => ms))), "rows read": runs[0]?.rowsRead };
}
console.table(table);
