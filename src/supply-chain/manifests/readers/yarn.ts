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
import { type Block, berryBlocks, classicBlocks } from "./yarn-blocks.ts";

/** yarn.lock, of Yarn 1 and of Berry. Neither says what is for development; the package.json beside it does. */
export function readYarn(source: ManifestFile): ParsedManifest {
  const blocks = /^"?__metadata"?:/m.test(source.head) ? berryBlocks(source) : classicBlocks(source);
  const bySpec = new Map(blocks.flatMap((block) => block.specs.map((spec) => [spec, block] as const)));
  const byName = groupPairs([...bySpec].map(([spec, block]) => [splitSpec(spec)[0], block]));
  checkNotTruncated(source, blocks, byName);

  const resolve = ([name, range]: [string, unknown]): Block[] => {
    const block = bySpec.get(`${name}@${scalarText(range)}`) ?? bySpec.get(`${name}@npm:${scalarText(range)}`);
    // An override or a patch leaves no entry under the range that was asked for.
    return block ? [block] : (byName.get(name)?.slice(0, 100) ?? []);
  };
  const project = readPackageJson(source);
  // What one workspace needs for development, another may need at run time.
  const wanted = (tables: string[]): Block[] =>
    project?.workspaces ? [] : flatMapDistinct(tableEntries(project, tables), resolve);
  const getRole = classifyRoles({ runtime: wanted(RUNTIME_TABLES), dev: wanted(DEV_TABLES) }, ({ needs }) =>
    flatMapDistinct(needs, resolve),
  );
  const entries = blocks
    .filter(({ origins }) => !origins.some(isOwnCode))
    .map((block) => ({
      ecosystem: "npm",
      name: block.name,
      version: block.origins.some(isGit) ? undefined : block.version,
      ...getRole(block),
      locator: block.locator,
    }));
  return { entries, root: { name: project?.name, version: project?.version } };
}

/**
 * Entries are sorted, so if a missing dependency would come after the last entry, the file was truncated. Any other
 * missing one may be a workspace.
 */
function checkNotTruncated(source: ManifestFile, blocks: Block[], byName: Map<string, Block[]>): void {
  if (blocks.length === 0) requireEmptyProject(source);
  const bare = blocks.find(({ version }) => version === "");
  if (bare) throw truncatedError(source, `${quoteSafely(bare.name)} has no version`);
  const last = blocks.at(-1)?.specs[0] ?? "";
  const lost = blocks
    .values()
    .flatMap(({ needs }) => needs)
    .find(([name]) => !byName.has(name) && `${name}@` > last);
  if (lost) throw truncatedError(source, `${quoteSafely(lost[0])} is needed but has no entry`);
}
