/** Which machines have an MCP server, and which sessions called it. It asks a reader, so any edge can answer. */
import { badParameter, compareText, listOf, ProblemError } from "../../base/mod.ts";
import {
  type Entity,
  type LocatedServer,
  type Neighbors,
  ONTOLOGY_LIMITS,
  type OntologyReader,
  type Relationship,
  SERVER_ID_PREFIX,
  SERVER_KINDS,
  type ServerLocations,
  type ServerMachine,
  type ServerSession,
} from "../../contracts/mod.ts";
import { runnerSource } from "../hosted/runner-source.ts";
import { idKey } from "../ids.ts";

/** Each costs two or three requests. */
const MAX_SERVERS = 25;
const MAX_PAGES = 10;

function strings(value: unknown): string[] {
  return listOf(value).map(String);
}

function isNamed({ id, name, aliases }: Entity, text: string): boolean {
  return [id, idKey(id), name, ...aliases].some((other) => other.toLowerCase() === text);
}

/** A lockfile's packages have no aliases, which keeps a short text from costing a request for each. */
function mayBeServer(entity: Entity, text: string): boolean {
  const { id, type, aliases } = entity;
  if (type === "service") return id.startsWith(SERVER_ID_PREFIX);
  return aliases.length > 0 || isNamed(entity, text) || text.startsWith("pkg:");
}

async function findCandidates(reader: OntologyReader, q: string): Promise<{ found: Entity[]; truncated: boolean }> {
  const found: Entity[] = [];
  let cursor: string | undefined;
  for (let pages = 1; ; pages++) {
    const page = await reader.search({ q, type: "service,package", limit: ONTOLOGY_LIMITS.page.max, cursor });
    found.push(...page.items.filter((entity) => mayBeServer(entity, q.toLowerCase())));
    cursor = page.next_cursor ?? undefined;
    if (!cursor || pages === MAX_PAGES) return { found, truncated: Boolean(cursor || page.truncated) };
  }
}

function toMachine({ to, properties, valid_from, valid_to }: Relationship, { nodes }: Neighbors): ServerMachine {
  return {
    id: to,
    name: nodes.find(({ id }) => id === to)?.name ?? to,
    names: strings(properties.names),
    runtimes: strings(properties.runtimes),
    versions: strings(properties.versions),
    enabled: properties.enabled !== false,
    since: valid_from,
    until: valid_to,
  };
}

/** The machine that reported a call is the one that it ran on. */
async function findMachine(reader: OntologyReader, call: Relationship, hosts: Neighbors): Promise<string | null> {
  const { from, source } = call;
  const host = hosts.relationships.find((link) => link.source === source);
  if (host) return toMachine(host, hosts).name;
  if (source.startsWith(runnerSource(""))) return source.slice(runnerSource("").length);
  const own = await reader.neighbors(from, { type: "RUNS_ON_ASSET" });
  return own.relationships.map((link) => toMachine(link, own).name)[0] ?? null;
}

function toSession({ from, properties, first_seen, last_seen }: Relationship, machine: string | null): ServerSession {
  return {
    id: from,
    runtime: from.split(/[:.]/)[1] ?? "",
    session: idKey(from),
    machine,
    calls: Number(properties.calls ?? 0),
    first_seen,
    last_seen,
  };
}

async function findCallers(reader: OntologyReader, id: string): Promise<Omit<Neighbors, "root" | "nodes">> {
  try {
    return await reader.neighbors(id, { type: "RUN_CALLED_SERVER" });
  } catch (error) {
    const isTooOld = error instanceof ProblemError && error.code === "unknown_relationship_type";
    if (isTooOld) return { relationships: [], truncated: false };
    throw error;
  }
}

/** Two walks, so that many sessions cannot crowd out the machines. */
async function locate(reader: OntologyReader, entity: Entity): Promise<LocatedServer & { truncated: boolean }> {
  const { id, name, properties } = entity;
  const hosts = await reader.neighbors(id, { type: "RUNS_ON_ASSET" });
  const callers = await findCallers(reader, id);
  const machines = new Map<string, string | null>();
  for (const call of callers.relationships) {
    if (!machines.has(call.source)) machines.set(call.source, await findMachine(reader, call, hosts));
  }
  const target = properties.target ?? properties.domain;
  return {
    id,
    name,
    kind: SERVER_KINDS.find((kind) => kind === properties.kind) ?? "package",
    target: typeof target === "string" ? target : null,
    machines: hosts.relationships.map((link) => toMachine(link, hosts)).sort((a, b) => compareText(a.name, b.name)),
    sessions: callers.relationships
      .map((link) => toSession(link, machines.get(link.source) ?? null))
      .sort((a, b) => compareText(b.last_seen, a.last_seen)),
    truncated: hosts.truncated || callers.truncated,
  };
}

/** `typed` is a server's name on any machine, its package, domain or ID. Failing an exact match, a part of one will do. */
export async function locateServer(reader: OntologyReader, typed: string): Promise<ServerLocations> {
  // The answer lists the versions, so one that was typed is dropped.
  const text = typed
    .trim()
    .replace(/^pkgver:/, "pkg:")
    .replace(/(?<=[^:/])(?:@|==)[^@/]*$/, "");
  if (text === "") throw badParameter("name", "Expected a server's name, package or ID");
  const { found, truncated } = await findCandidates(reader, text);
  const result: ServerLocations = { servers: [], truncated };
  const exact = found.filter((entity) => isNamed(entity, text.toLowerCase()));
  for (const candidates of [exact, found.filter((entity) => !exact.includes(entity))]) {
    if (result.servers.length > 0) break;
    result.truncated ||= candidates.length > MAX_SERVERS;
    for (const entity of candidates.slice(0, MAX_SERVERS)) {
      const { truncated: isCut, ...server } = await locate(reader, entity);
      if (server.machines.length + server.sessions.length > 0) result.servers.push(server);
      result.truncated ||= isCut;
    }
  }
  return result;
}
