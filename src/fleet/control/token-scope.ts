/**
 * Restricts a labelled bridge token to its own machine. The rule is that a record which derives from a machine belongs
 * to the first that reports it, and no other machine's request may name it, in any field.
 */
import { DuplicateKeyError, type Statement } from "../../base/mod.ts";
import type { SyncBody } from "../../contracts/mod.ts";
import { findRoot, isCopyId, type SyncOptions, toCopyId } from "../../ontology/mod.ts";
import type { ControlContext, TokenScope } from "./context.ts";
import { recordRefusal } from "./machines.ts";
import { ASSET_PREFIX, dropForeignClaims, FINDING_PREFIX, readOwnership, takeOwnership } from "./owners.ts";
import { wrongMachineError } from "./request-bodies.ts";
import { findIdReferences, type IdReference, replaceIds } from "./sync-references.ts";

export type AuthoriseSync = NonNullable<SyncOptions["authorise"]>;

interface Verdict {
  /** They take ownership of what has no owner, and must be committed with the request. */
  statements: Statement[];
  /** The ID of the machine's own copy, for each path that must name that instead. */
  copies: Map<string, string>;
}

export function withTokenScope<Result>(
  context: ControlContext,
  scope: TokenScope | undefined,
  sync: (authorise?: AuthoriseSync) => Promise<Result>,
): Promise<Result> {
  if (!scope) return sync();
  const authorise: AuthoriseSync = async (body: SyncBody) => {
    const references = findIdReferences(body, scope, context.localSource);
    const { statements, copies } = await checkOwnership(context, references, scope);
    return { statements, body: copies.size > 0 ? replaceIds(body, copies) : body, sender: scope.machine };
  };
  return retryOnDuplicateKey(() => sync(authorise));
}

/** Retries a write that lost the race for an ID. The second attempt sees who owns the ID now. */
export function retryOnDuplicateKey<Result>(write: () => Promise<Result>): Promise<Result> {
  return write().catch((error) => (error instanceof DuplicateKeyError ? write() : Promise.reject(error)));
}

/** A finding is triaged on one machine and an asset is one machine, so neither can have a copy. */
function isExclusive(root: string): boolean {
  return root.startsWith(ASSET_PREFIX) || root.startsWith(FINDING_PREFIX);
}

/** A transcript that was copied gives two machines the same sessions and events, so the second runner gets a copy. */
function mayHaveCopy(root: string, uses: IdReference[]): boolean {
  return !isExclusive(root) && uses.every(({ byRunner }) => byRunner);
}

function isDescription({ path }: IdReference): boolean {
  return /^\/entities\/\d+\/id$/.test(path);
}

/** A merge or an alias changes what an ID leads to. */
function isRedirection({ path }: IdReference): boolean {
  return /^\/merges\/|\/aliases\/|\/name$/.test(path);
}

/**
 * Whether these uses take a record that has no owner. A runner's always do. Another sender's link, event or
 * description of a session must not keep it from the machine that it derives from.
 */
function takesRoot(root: string, uses: IdReference[], { shared }: { shared: boolean }): boolean {
  if (uses.some((use) => use.byRunner || isRedirection(use))) return true;
  // What others have described stays open to all, until a runner reports it.
  return !shared && isExclusive(root) && uses.some((use) => isDescription(use) && use.id === root);
}

/** Throws if a reference is to another machine's record and cannot go to a copy. It needs only one query. */
export async function checkOwnership(
  context: ControlContext,
  references: IdReference[],
  scope: TokenScope,
): Promise<Verdict> {
  const { machine, labelledMachines } = scope;
  const groups = [...Map.groupBy(references, ({ id }) => id)].map(([id, uses]) => {
    return { id, uses, root: findRoot(uses[0] as IdReference) };
  });
  const known = await readOwnership(context, new Set(groups.flatMap(({ id, root }) => [id, root ?? id])), machine);
  function ownerOf(id: string): string | undefined {
    const assetName = id.startsWith(ASSET_PREFIX) ? id.slice(ASSET_PREFIX.length) : "";
    return labelledMachines.has(assetName) ? assetName : (known.get(id)?.owner ?? undefined);
  }

  const [unowned, disputed, copies] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
  const refused: { id: string; path: string; owner: string | undefined }[] = [];
  for (const { id, uses, root } of groups) {
    if (known.get(id)?.annotatable && !uses.some((use) => use.byRunner || isRedirection(use))) continue;
    // A record that is no machine's is protected only while it is merged into one that is.
    const owner = root ? (ownerOf(root) ?? ownerOf(id)) : (known.get(id)?.merged_owner ?? undefined);
    const path = uses[0]?.path ?? "";
    if (isCopyId(id)) refused.push({ id, path, owner });
    else if (owner !== undefined && owner !== machine) {
      if (root && mayHaveCopy(root, uses)) for (const use of uses) copies.set(use.path, toCopyId(id, machine));
      else refused.push({ id: root ?? id, path, owner });
    } else if (root) {
      if (owner === undefined && takesRoot(root, uses, { shared: Boolean(known.get(root)?.shared) })) unowned.add(root);
      const describes = uses.some((use) => use.byRunner && isDescription(use));
      if (describes && known.get(id)?.shared) disputed.add(id);
    }
  }
  const [first] = refused;
  if (first) {
    const by_runner = references.some(({ byRunner }) => byRunner);
    if (first.owner) await recordRefusal(context, machine, { id: first.id, owner: first.owner, by_runner });
    throw wrongMachineError(scope, ...refused.map(({ path }) => path));
  }
  const statements = [
    ...(unowned.size > 0 ? [takeOwnership(context, [...unowned], machine)] : []),
    ...(disputed.size > 0 ? [dropForeignClaims(context, [...disputed], scope)] : []),
  ];
  return { statements, copies };
}
