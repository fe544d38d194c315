/** Restricts a labelled bridge token to its own machine: its source, its asset and its findings. */
import { DuplicateKeyError, ProblemError, type Statement } from "../../base/mod.ts";
import type { SyncBody } from "../../contracts/mod.ts";
import { type OntologyContext, parseId, runnerSource } from "../../ontology/mod.ts";
import type { TokenScope } from "./context.ts";
import { ASSET_PREFIX, FINDING_PREFIX, readOwnership, takeOwnership } from "./owners.ts";
import { wrongMachineError } from "./request-bodies.ts";

export type AuthoriseSync = (body: SyncBody) => Promise<Statement[]>;

/** An ID as it was written at one path of a request's body. */
export interface IdReference {
  id: string;
  path: string;
  /**
   * Set if the body makes a claim about the entity itself, and says which kind of source makes it. A claim by the
   * `runner` takes ownership even if others have described the entity before.
   */
  claim?: "runner" | "other";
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

export function withTokenScope<Result>(
  context: OntologyContext,
  scope: TokenScope | undefined,
  sync: (authorise?: AuthoriseSync) => Promise<Result>,
): Promise<Result> {
  if (!scope) return sync();
  return retryOnDuplicateKey(() => sync((body) => checkOwnership(context, findIdReferences(body, scope), scope)));
}

/** Retries a write that lost the race for an ID. The second attempt sees who owns the ID now. */
export function retryOnDuplicateKey<Result>(write: () => Promise<Result>): Promise<Result> {
  return write().catch((error) => (error instanceof DuplicateKeyError ? write() : Promise.reject(error)));
}

/**
 * Throws if any reference is to another machine's record. Otherwise returns the statements that take ownership of the
 * unowned ones. It needs only one query.
 */
export async function checkOwnership(
  context: OntologyContext,
  references: IdReference[],
  scope: TokenScope,
): Promise<Statement[]> {
  const { machine, labelledMachines } = scope;
  const referencesById = Map.groupBy(references, ({ id }) => parseOwnableId(id));
  const ids = [...referencesById.keys()].filter((id) => id !== undefined);
  if (ids.length === 0) return [];
  const unowned: string[] = [];
  const foreignPaths: string[] = [];
  for (const ownership of await readOwnership(context, ids, machine)) {
    const { id, shared } = ownership;
    const uses = referencesById.get(id) ?? [];
    const assetName = id.startsWith(ASSET_PREFIX) ? id.slice(ASSET_PREFIX.length) : "";
    const owner = labelledMachines.has(assetName) ? assetName : ownership.owner;
    if (owner !== null && owner !== machine) foreignPaths.push(uses[0]?.path ?? "");
    if (owner === null && uses.some(({ claim }) => claim === "runner" || (claim && !shared))) unowned.push(id);
  }
  if (foreignPaths.length > 0) throw wrongMachineError(scope, ...foreignPaths);
  return unowned.length > 0 ? [takeOwnership(context, unowned, machine)] : [];
}

/** The normalised ID if the text names a machine's asset or a finding, and undefined for any other text. */
export function parseOwnableId(text: string): string | undefined {
  const stripped = stripInvisible(text);
  if (!/^(?:asset|finding):/i.test(stripped)) return undefined;
  try {
    const { id } = parseId(stripped);
    return id.startsWith(ASSET_PREFIX) || id.startsWith(FINDING_PREFIX) ? id : undefined;
  } catch (error) {
    // An alias may be any text.
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

function stripInvisible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, "").trim();
}

/** Finds every reference to an entity in a body. Throws if a source is, or looks like, another runner's. */
function findIdReferences(body: SyncBody, scope: TokenScope): IdReference[] {
  const ownSource = runnerSource(scope.machine);
  function checkSource(source: string | undefined, path: string): void {
    const isRunnerSource = source && stripInvisible(source).toLowerCase().startsWith(runnerSource(""));
    if (isRunnerSource && source !== ownSource) throw wrongMachineError(scope, `${path}/source`);
  }
  checkSource(body.source, "");
  const references: IdReference[] = [];
  for (const list of Object.keys(ID_FIELDS) as (keyof typeof ID_FIELDS)[]) {
    for (const [index, record] of (body[list] ?? []).entries()) {
      const path = `/${list}/${index}`;
      checkSource(record.source, path);
      const claimant = (record.source ?? body.source) === ownSource ? "runner" : "other";
      const claim = list === "entities" ? claimant : undefined;
      for (const field of ID_FIELDS[list]) {
        const id: unknown = Reflect.get(record, field);
        if (typeof id === "string") references.push({ id, path: `${path}/${field}`, claim });
      }
    }
  }
  for (const [index, { aliases = [] }] of body.entities.entries()) {
    references.push(...aliases.map((id, at) => ({ id, path: `/entities/${index}/aliases/${at}` })));
  }
  return references;
}
