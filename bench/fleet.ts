/** Measures D1 reads, writes and storage per machine: `bun bench/fleet.ts`. Each runner has a labelled token. */
import { copyFor, DAY, dayOfSyncs } from "./fleet-day.ts";
import { median } from "./measure.ts";
import { READ_TOKEN, startMetered } from "./metered-edge.ts";
import type { Usage } from "./metered-worker.ts";

const RUNNERS = Array.from({ length: 100 }, (_, n) => `machine-${n}`);
const PRUNED = ["access_log", "receipts", "entity_events", "changes"];
const NEVER_PRUNED = ["entities", "entity_claims", "relationships", "evidence_references", "fleet_findings"];

function bridgeToken(runner: string): string {
  return `example-bridge-token-${runner}`;
}

await using edge = await startMetered(RUNNERS.map((runner) => `${runner}:${bridgeToken(runner)}`).join(","));

async function size(): Promise<number> {
  return (await edge.send("control/commands", READ_TOKEN)).databaseBytes;
}

async function rowsPerRunner(table: string): Promise<number> {
  const [row] = await edge.sql.query<{ total: number }>(`SELECT count(*) AS total FROM ${table}`);
  return (row?.total ?? 0) / RUNNERS.length;
}

/** Sends each runner's bodies, round by round, and returns the cost per runner. */
async function measureCost(path: string, bodies: ((runner: string) => string)[]): Promise<object> {
  const usages: (Usage & { ms: number })[] = [];
  for (const body of bodies) {
    for (const runner of RUNNERS) usages.push(await edge.send(path, bridgeToken(runner), body(runner)));
  }
  const each = (field: keyof Usage): number =>
    Math.round(usages.reduce((sum, usage) => sum + usage[field], 0) / RUNNERS.length);
  return {
    requests: bodies.length,
    "rows written": each("rowsWritten"),
    "rows read": each("rowsRead"),
    "max queries": Math.max(...usages.map(({ queries }) => queries)),
    "median ms": Math.round(median(usages.map(({ ms }) => ms))),
  };
}

const day = await dayOfSyncs(edge.folder);
const empty = await size();
const bodyWith = (fields: object) => (runner: string) => JSON.stringify({ runner, ...fields });
const heartbeat = { state: "succeeded", interval_seconds: 300, outbox: { depth: 0, bytes: 0, set_aside: 0 } };
const cycle = { state: "succeeded", collectors: [{ name: "live", state: "succeeded", counts: { tool_calls: 100 } }] };
const syncs = await measureCost(
  "ontology/sync",
  day.map((body) => (runner) => copyFor(runner, body)),
);
// A runner's first heartbeat also inserts its row, so it is not measured.
await measureCost("control/heartbeats", [bodyWith({ ...heartbeat, sequence: 0 })]);
console.log(`${RUNNERS.length} runners, each with a day of`, DAY, `in ${JSON.stringify(day).length} bytes of syncs`);
console.table({
  "a day's syncs": syncs,
  heartbeat: await measureCost("control/heartbeats", [bodyWith({ ...heartbeat, sequence: 1 })]),
  snapshot: await measureCost("control/snapshots", [bodyWith({ ...cycle, sequence: 1 })]),
  "poll for commands": await measureCost("control/commands/claim", [bodyWith({ claim_key: "poll" })]),
});

const stored: Record<string, object> = {};
for (const table of NEVER_PRUNED) stored[table] = { rows: await rowsPerRunner(table) };
for (const table of PRUNED) {
  const [rows, before] = [await rowsPerRunner(table), await size()];
  await edge.sql.batch([{ sql: `DELETE FROM ${table}`, params: [] }]);
  stored[table] = { rows, bytes: Math.round((before - (await size())) / RUNNERS.length) };
}
stored["all that is never pruned"] = { bytes: Math.round(((await size()) - empty) / RUNNERS.length) };
console.log("Stored for one machine and day");
console.table(stored);
