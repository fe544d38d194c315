import { changeAsset } from "../src/app/assets.ts";
import { normaliseWord, UsageError } from "../src/base/mod.ts";
import { type AssetChange, CRITICALITIES, EXPOSURES } from "../src/contracts/mod.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";
import { assetDetailResult } from "../src/interfaces/cli/views/inventory-results.ts";
import { assetNote, assetTable } from "../src/interfaces/cli/views/inventory-views.ts";
import { findAsset, listAssets, parseOwnerName, readAsset } from "../src/supply-chain/mod.ts";

const ASSET = {
  type: "positional",
  required: false,
  description: "An asset's name, its ID, or a unique prefix of its ID (default: this machine)",
} as const;

/** `none` clears a field. */
function parseOrClear<Value>(typed: string | undefined, parse: (typed: string) => Value): Value | null | undefined {
  if (typed === undefined) return undefined;
  return normaliseWord(typed) === "none" ? null : parse(typed);
}

const list = defineTool({
  description: "List this machine and the other assets, with their owners and open findings",
  run(_, context) {
    const all = listAssets(context.store);
    return { value: { assets: all }, view: () => assetTable(all, context.screen) };
  },
});

const show = defineTool({
  description: "Show an asset, with its deployments and manifests. --verbose and --json list every package",
  args: { asset: ASSET },
  run(args, context) {
    return assetDetailResult(context, readAsset(context.store, findAsset(context.store, args.asset)));
  },
});

const set = defineTool({
  description: "Set who owns an asset and how much it matters. The value none clears a field",
  args: {
    asset: ASSET,
    owner: { type: "string", valueHint: "NAME", description: "A person's name or e-mail address" },
    team: { type: "string", valueHint: "NAME", description: "The team that is responsible for it" },
    criticality: { type: "string", valueHint: "LEVEL", description: CRITICALITIES.join(", ") },
    exposure: { type: "string", valueHint: "LEVEL", description: "internet, internal or isolated" },
  },
  async run(args, context) {
    const change: AssetChange = {
      owner: parseOrClear(args.owner, parseOwnerName),
      team: parseOrClear(args.team, parseOwnerName),
      criticality: parseOrClear(args.criticality, (typed) => parseWord(typed, CRITICALITIES, "criticality")),
      exposure: parseOrClear(args.exposure, (typed) => parseWord(typed, EXPOSURES, "exposure")),
    };
    if (Object.values(change).every((value) => value === undefined)) {
      throw new UsageError("Nothing to set: give --owner, --team, --criticality or --exposure.");
    }
    const asset = await changeAsset(context, args.asset, { ...change, actor: context.actor });
    return { value: asset, view: () => assetNote({ asset, manifests: [], installed: [] }, context.screen) };
  },
});

export const assets = {
  ...list,
  meta: { description: "See the machines and services, and set their owner, team, criticality and exposure" },
  subCommands: { list, show, set },
};

if (import.meta.main) await runTool(assets, "assets");
