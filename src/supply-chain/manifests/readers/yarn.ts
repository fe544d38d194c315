import { classifyRoles, flatMapDistinct, groupPairs } from "../dependency-roles.ts";
import { scalarText, tableEntries } from "../fields.ts";
import { type ManifestFile, type ParsedManifest, quoteSafely, truncatedError } from "../manifest.ts";
import {
  DEV_TABLES,
  isGit,
  isOwnCode,
  RUNTIME_TABLES,
  readPackageJson,
  requireEmptyProject,
  splitSpec,
} from "./npm-specs.ts";
import { type Blocks, berryBlocks, classicBlocks } from "./yarn-blocks.ts";

/** yarn.lock, of Yarn 1 and of Berry. Neither says what is for development; the package.json beside it does. */
export function readYarn(source: ManifestFile): ParsedManifest {
  const blocks = /^"?__metadata"?:/m.test(source.head) ? berryBlocks(source) : classicBlocks(source);
  const indexes = Array.from({ length: blocks.count }, (_, index) => index);
  const bySpec = new Map<string, number>();
  for (const index of indexes) {
    const { name, version, specs } = blocks.at(index);
    if (version === "") throw truncatedError(source, `${quoteSafely(name)} has no version`);
    source.budget.spend(0, specs.length - 1);
    for (const spec of specs) bySpec.set(spec, index);
  }
  let byName: Map<string, number[]> | undefined;

  function resolve([name, range]: [string, unknown]): number[] {
    const index = bySpec.get(`${name}@${scalarText(range)}`) ?? bySpec.get(`${name}@npm:${scalarText(range)}`);
    if (index !== undefined) return [index];
    // An override or a patch leaves no entry under the range that was asked for.
    byName ??= groupPairs(bySpec.entries().map(([spec, other]) => [splitSpec(spec)[0], other] as const));
    return byName.get(name)?.slice(0, 100) ?? [];
  }
  checkNotTruncated(source, blocks, (need) => resolve(need).length > 0);

  const project = readPackageJson(source);
  // What one workspace needs for development, another may need at run time.
  const wanted = (tables: string[]): number[] =>
    project?.workspaces ? [] : flatMapDistinct(tableEntries(project, tables), resolve);
  const getRole = classifyRoles({ runtime: wanted(RUNTIME_TABLES), dev: wanted(DEV_TABLES) }, (index) =>
    flatMapDistinct(blocks.at(index).needs, resolve),
  );
  const entries = indexes.values().flatMap((index) => {
    const { name, version, origins, place } = blocks.at(index);
    if (origins.some(isOwnCode)) return [];
    const locator = `${source.path}:${typeof place === "number" ? place : ` ${quoteSafely(place)}`}`;
    return [{ ecosystem: "npm", name, version: origins.some(isGit) ? undefined : version, ...getRole(index), locator }];
  });
  return { entries, root: { name: project?.name, version: project?.version } };
}

/**
 * Entries are sorted, so if a missing dependency would come after the last entry, the file was truncated. Any other
 * missing one may be a workspace.
 */
function checkNotTruncated(source: ManifestFile, blocks: Blocks, hasEntry: (need: [string, string]) => boolean): void {
  if (blocks.count === 0) requireEmptyProject(source);
  const last = blocks.count === 0 ? "" : (blocks.at(blocks.count - 1).specs[0] ?? "");
  for (let index = 0; index < blocks.count; index++) {
    const lost = blocks.at(index).needs.find((need) => `${need[0]}@` > last && !hasEntry(need));
    if (lost) throw truncatedError(source, `${quoteSafely(lost[0])} is needed but has no entry`);
  }
}
