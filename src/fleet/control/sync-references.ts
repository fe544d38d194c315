/** Finds and replaces the IDs that a sync body names. */
import { ProblemError } from "../../base/mod.ts";
import { SERVER_ID_PREFIX, type SyncBody } from "../../contracts/mod.ts";
import { findRecordByKey, isSharedType, type ParsedId, parseId, runnerSource } from "../../ontology/mod.ts";
import type { TokenScope } from "./context.ts";
import { ASSET_PREFIX } from "./owners.ts";
import { wrongMachineError } from "./request-bodies.ts";

/** An ID that is not of a shared type, at one path of a request's body. */
export interface IdReference extends ParsedId {
  path: string;
  /** The record is under the machine's own `runner:` source. */
  byRunner: boolean;
}

/** The fields of each list that name an entity. */
const ID_FIELDS = {
  entities: ["id"],
  relationships: ["from", "to"],
  evidence: ["entity_id"],
  events: ["entity_id"],
  merges: ["from", "into"],
  withdrawals: ["id", "from", "to"],
} as const;

function stripInvisible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, "").trim();
}

/** The normalised ID, or undefined if the text is not an ID or is that of a shared record. */
export function parseUnsharedId(text: string): ParsedId | undefined {
  const stripped = stripInvisible(text);
  // Most of a large sync is packages, whose IDs are the slowest to parse.
  if (!stripped.includes(":") || stripped.startsWith("pkg")) return undefined;
  try {
    const parsed = parseId(stripped);
    return isSharedType(parsed.type) ? undefined : parsed;
  } catch (error) {
    // An alias may be any text.
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/** Throws if a source is, or looks like, another runner's or the server's own. */
export function findIdReferences(body: SyncBody, scope: TokenScope, localSource: string | null): IdReference[] {
  const ownSource = runnerSource(scope.machine);
  function checkSource(source: string | undefined, path: string): void {
    if (source === undefined || source === ownSource) return;
    const plain = stripInvisible(source).toLowerCase();
    if (plain.startsWith(runnerSource("")) || plain === localSource) throw wrongMachineError(scope, `${path}/source`);
  }
  const references: IdReference[] = [];
  const parsed = new Map<string, ParsedId | undefined>();
  function add(text: string, path: string, source = body.source): void {
    if (!parsed.has(text)) parsed.set(text, parseUnsharedId(text));
    const id = parsed.get(text);
    if (!id) return;
    if (!id.id.startsWith(SERVER_ID_PREFIX)) references.push({ ...id, path, byRunner: source === ownSource });
    // Any machine may have a server, but none may move the other machines' links to another.
    else if (/^\/merges\/|\/aliases\//.test(path)) throw wrongMachineError(scope, path);
  }

  checkSource(body.source, "");
  for (const list of Object.keys(ID_FIELDS) as (keyof typeof ID_FIELDS)[]) {
    for (const [index, record] of (body[list] ?? []).entries()) {
      checkSource(record.source, `/${list}/${index}`);
      for (const field of ID_FIELDS[list]) {
        const id: unknown = Reflect.get(record, field);
        if (typeof id === "string") add(id, `/${list}/${index}/${field}`, record.source);
      }
    }
  }
  for (const [index, { id, name, aliases = [], source }] of body.entities.entries()) {
    for (const [at, alias] of aliases.entries()) {
      add(findRecordByKey(stripInvisible(alias)) ?? alias, `/entities/${index}/aliases/${at}`, source);
    }
    const isAnothersName = name !== undefined && name !== scope.machine && scope.labelledMachines.has(name);
    if (isAnothersName && parsed.get(id)?.id.startsWith(ASSET_PREFIX)) {
      add(ASSET_PREFIX + name, `/entities/${index}/name`, source);
    }
  }
  return references;
}

/** A copy of the body with another ID at each of these paths. A renamed entity's aliases stay with the original. */
export function replaceIds(body: SyncBody, idsByPath: ReadonlyMap<string, string>): SyncBody {
  const copy = structuredClone(body);
  for (const [path, id] of idsByPath) {
    const [, list = "", index = "", field = ""] = path.split("/");
    const record = Reflect.get(copy, list)[index];
    if (list === "entities") record.aliases = undefined;
    if (field !== "aliases") record[field] = id;
  }
  return copy;
}
