import { pairsOf, textOf } from "./fields.ts";
import { cutShort, quoted, type Reading, type Source } from "./manifest.ts";
import { confirmEmpty, DEV_TABLES, isGit, isOwnCode, projectBeside, RUNTIME_TABLES, splitSpec } from "./npm-specs.ts";
import { groupPairs, rolesOf } from "./roles.ts";
import { type Block, berryBlocks, classicBlocks } from "./yarn-blocks.ts";

/** yarn.lock, of Yarn 1 and of Berry. Neither says what is for development; the package.json beside it does. */
export function readYarn(source: Source): Reading {
  const blocks = /^"?__metadata"?:/m.test(source.text) ? berryBlocks(source) : classicBlocks(source);
  const bySpec = new Map(blocks.flatMap((block) => block.specs.map((spec) => [spec, block] as const)));
  const byName = groupPairs([...bySpec].map(([spec, block]) => [splitSpec(spec)[0], block]));
  checkWhole(source, blocks, byName);

  const resolve = ([name, range]: [string, unknown]): Block[] => {
    const block = bySpec.get(`${name}@${textOf(range)}`) ?? bySpec.get(`${name}@npm:${textOf(range)}`);
    // An override or a patch leaves no entry under the range that was asked for.
    return block ? [block] : (byName.get(name)?.slice(0, 100) ?? []);
  };
  const project = projectBeside(source);
  // What one workspace needs for development, another may need at run time.
  const wanted = (tables: string[]): Block[] => (project?.workspaces ? [] : pairsOf(project, tables).flatMap(resolve));
  const roleOf = rolesOf({ runtime: wanted(RUNTIME_TABLES), dev: wanted(DEV_TABLES) }, ({ needs }) =>
    needs.flatMap(resolve),
  );
  const entries = blocks
    .filter(({ origins }) => !origins.some(isOwnCode))
    .map((block) => ({
      ecosystem: "npm",
      name: block.name,
      version: block.origins.some(isGit) ? undefined : block.version,
      ...roleOf(block),
      locator: block.locator,
    }));
  return { entries, root: { name: project?.name, version: project?.version } };
}

/** Entries are sorted, so a needed one that would come after the last was cut off. Others may be workspaces. */
function checkWhole(source: Source, blocks: Block[], byName: Map<string, Block[]>): void {
  if (blocks.length === 0) confirmEmpty(source);
  const bare = blocks.find(({ version }) => version === "");
  if (bare) throw cutShort(source, `${quoted(bare.name)} has no version`);
  const last = blocks.at(-1)?.specs[0] ?? "";
  const lost = blocks.flatMap(({ needs }) => needs).find(([name]) => !byName.has(name) && `${name}@` > last);
  if (lost) throw cutShort(source, `${quoted(lost[0])} is needed but has no entry`);
}
