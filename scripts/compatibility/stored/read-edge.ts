/** Records the responses of an edge, on real workerd, that serves a D1 database filled by a release. */
import { join } from "node:path";
import type { Facts, Lines } from "../facts.ts";
import { fetchJson } from "../http/send.ts";
import { type Machine, SERVER_SETTINGS, TOKENS } from "../machine.ts";
import { MALICIOUS_VERSION } from "../services.ts";
import { isObject } from "../shape.ts";

/** These values are opaque, or depend on when they are read. */
const PASSING = ["freshness", "next_cursor", "silent", "silent_count", "missing_context"];

const READS = [
  ["findings"],
  ["control/commands"],
  ["control/status"],
  ["ontology/conflicts"],
  ["ontology/search?q=example/tint"],
  ["ontology/entities/{id}", "asset:svc:billing-old"],
  ["ontology/entities/{id}/neighbors", MALICIOUS_VERSION],
  ["ontology/entities/{id}/timeline", MALICIOUS_VERSION],
] as const;

/** A line for each object and list, with its plain values. */
function valueLines(value: unknown, path: string): Lines {
  const entries = Object.entries(value ?? {}).filter(
    ([key]) => !PASSING.includes(key) && `${path}.${key}` !== "$.time",
  );
  const isNested = ([, item]: [string, unknown]): boolean => isObject(item) || Array.isArray(item);
  const plain = entries.filter((entry) => !isNested(entry)).map(([key, item]) => `${key}=${item}`);
  const nested = entries.filter(isNested).map(([key, item]) => valueLines(item, `${path}.${key}`));
  return Object.assign(plain.length > 0 ? { [path]: plain } : {}, ...nested);
}

interface Launcher {
  startEdge(options: { folder: string; settings: Record<string, string> }): Promise<{ url: string } & AsyncDisposable>;
}

/** This avoids `bun run edge`, which would prune old records as it starts. */
export async function openEdge({ release, data }: Machine): ReturnType<Launcher["startEdge"]> {
  const { startEdge }: Launcher = await import(join(release.checkout, "scripts/edge/launcher.ts"));
  const settings = { ...SERVER_SETTINGS, SECOPS_BRIDGE_TOKEN: `dev-laptop:${TOKENS.bridge}` };
  return startEdge({ folder: join(data, "edge"), settings });
}

export async function readEdge(facts: Facts, machine: Machine): Promise<void> {
  await using edge = await openEdge(machine);
  for (const [path, id] of READS) {
    const answer = await fetchJson(edge.url, { route: `GET /api/v1/${path}`, role: "read", id });
    facts.add(`edge: ${path.replace("{id}", id ?? "")}`, valueLines(answer, "$"));
  }
}
