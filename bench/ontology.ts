/** Fills a real `secops serve` over HTTP, then times its reads. The method is in docs/internals/measurements.md. */
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { countEntities, generateId, graphBatches, hashPair, KINDS } from "./graph-workload.ts";

const SECOPS = join(import.meta.dir, "../cmd/secops.ts");
const TOKENS = { read: crypto.randomUUID(), intelligence: crypto.randomUUID(), bridge: crypto.randomUUID() };
const READS = 1000;
const WARM_UP = 100;

type Row = [measure: string, figure: string];

async function call(url: string, token: string, init: RequestInit = {}): Promise<string> {
  const response = await fetch(url, {
    ...init,
    headers: { ...init.headers, authorization: `Bearer ${token}`, "content-type": "application/json" },
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`Cannot trust the figures: ${url} answered ${response.status}: ${text}`);
  return text;
}

function markIfMissed(text: string, isMet: boolean): string {
  return isMet ? text : `${text} (missed)`;
}

/** Only the time of the requests counts, not that of generating them. */
async function fill(api: string, entities: number): Promise<Row[]> {
  const batches: { records: number; seconds: number }[] = [];
  for (const batch of graphBatches(entities)) {
    const body = JSON.stringify(batch);
    const start = performance.now();
    await call(`${api}/sync`, TOKENS.bridge, {
      method: "POST",
      body,
      headers: { "idempotency-key": `bench-${batches.length}` },
    });
    batches.push({
      records: batch.entities.length + batch.relationships.length,
      seconds: (performance.now() - start) / 1000,
    });
  }
  const rate = (some: typeof batches): string => {
    const perSecond =
      some.reduce((sum, { records }) => sum + records, 0) / some.reduce((sum, { seconds }) => sum + seconds, 0);
    return markIfMissed(`${(Math.round(perSecond / 100) * 100).toLocaleString("en")}`, perSecond >= 10_000);
  };
  return [
    ["sync, records a second, whole load", rate(batches)],
    ["sync, records a second, last tenth", rate(batches.slice(-Math.ceil(batches.length / 10)))],
  ];
}

async function latency(token: string, url: (index: number) => string, target: number): Promise<string> {
  const times: number[] = [];
  for (let index = 0; index < WARM_UP + READS; index++) {
    const start = performance.now();
    await call(url(index), token);
    if (index >= WARM_UP) times.push(performance.now() - start);
  }
  const [p50 = 0, p99 = 0] = [0.5, 0.99].map((share) => times.sort((a, b) => a - b)[Math.floor(READS * share)]);
  return markIfMissed(`${p50.toFixed(1)} / ${p99.toFixed(1)} ms`, p99 < target);
}

async function read(api: string, entities: number): Promise<Row[]> {
  // Cycle through the entity types. Every fifth request is for the largest hub of its type.
  const id = (index: number): string => {
    const kind = KINDS[index % KINDS.length] ?? "asset";
    return generateId(kind, index % 5 === 0 ? 0 : hashPair(index, 1) % countEntities(kind, entities));
  };
  const entity = (suffix: string) => (index: number) => `${api}/entities/${encodeURIComponent(id(index))}${suffix}`;
  const search = (index: number): string => {
    const key = id(index).split(":")[2] ?? "";
    const texts = [id(index), key.slice(0, 1 + (index % 7)), key.slice(2, 5 + (index % 7))];
    return `${api}/search?q=${encodeURIComponent(texts[index % 3] ?? "")}`;
  };
  const rows: Row[] = [
    ["entity, p50 / p99", await latency(TOKENS.read, entity(""), 20)],
    ["search, p50 / p99", await latency(TOKENS.read, search, 20)],
    ["neighbours at depth 4, p50 / p99", await latency(TOKENS.read, entity("/neighbors?depth=4"), 50)],
    ["lineage, p50 / p99", await latency(TOKENS.read, entity("/lineage"), 50)],
    ["risk, p50 / p99", await latency(TOKENS.intelligence, entity("/risk"), 50)],
  ];
  const start = performance.now();
  const quality: { entities: number } = JSON.parse(await call(`${api}/quality`, TOKENS.read));
  const seconds = (performance.now() - start) / 1000;
  if (quality.entities !== entities)
    throw new Error(`Cannot trust the figures: the store holds ${quality.entities} entities, not ${entities}`);
  return [...rows, ["quality", markIfMissed(`${seconds.toFixed(2)} s`, seconds < 1)]];
}

async function measureAt(entities: number): Promise<Row[]> {
  const data = mkdtempSync(join(tmpdir(), "secops-bench-"));
  const tokens = Object.fromEntries(
    Object.entries(TOKENS).map(([role, token]) => [`SECOPS_${role.toUpperCase()}_TOKEN`, token]),
  );
  const server = Bun.spawn([process.execPath, SECOPS, "serve", "--port", "0", "--json", "--data-dir", data], {
    env: { ...process.env, ...tokens, SECOPS_RATE_LIMIT: "0" },
    stdout: "pipe",
  });
  try {
    const { value } = await server.stdout.getReader().read();
    const api = `${JSON.parse(new TextDecoder().decode(value)).url.replace(/\/$/, "")}/api/v1/ontology`;
    const rows = [...(await fill(api, entities)), ...(await read(api, entities))];
    server.kill();
    await server.exited;
    const peak = (server.resourceUsage()?.maxRSS ?? Number.NaN) / 1e6;
    const size = statSync(join(data, "secops.db")).size / 1e6;
    return [
      ...rows,
      ["the server's peak memory", markIfMissed(`${peak.toFixed(0)} MB`, peak < 256)],
      ["the store", `${size.toFixed(0)} MB`],
    ];
  } finally {
    server.kill();
    rmSync(data, { recursive: true, force: true });
  }
}

const { values } = parseArgs({ options: { entities: { type: "string", default: "100000,1000000" } } });
const sizes = values.entities.split(",").map(Number);
if (!sizes.every((size) => size > 0 && size % 100 === 0))
  throw new Error(`Cannot use --entities "${values.entities}": expected multiples of 100`);

const columns: Row[][] = [];
for (const size of sizes) columns.push(await measureAt(size));
console.log(`Bun ${Bun.version}, from source, on ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log(
  `| entities | ${sizes.map((size) => size.toLocaleString("en")).join(" | ")} |\n|---|${"--:|".repeat(sizes.length)}`,
);
for (const [index, [measure]] of (columns[0] ?? []).entries())
  console.log(`| ${measure} | ${columns.map((rows) => rows[index]?.[1]).join(" | ")} |`);
