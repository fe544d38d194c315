import { foldWord, UsageError } from "../src/base/mod.ts";
import { type AssetChange, CRITICALITIES, EXPOSURES } from "../src/contracts/mod.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";
import { assetNote, assetTable } from "../src/interfaces/cli/views/inventory-views.ts";
import {
  findAsset,
  listAssets,
  listInstalled,
  listManifests,
  parseOwnerName,
  readAsset,
  setAsset,
} from "../src/supply-chain/mod.ts";

const ASSET = {
  type: "positional",
  required: false,
  description: "Its name, its ID or a unique start of that (default: this machine)",
} as const;

/** `none` clears a field. */
function settingOf<Value>(typed: string | undefined, parse: (typed: string) => Value): Value | null | undefined {
  if (typed === undefined) return undefined;
  return foldWord(typed) === "none" ? null : parse(typed);
}

const list = defineTool({
  description: "List this machine and the other assets, with their owners and open findings",
  run(_, context) {
    const all = listAssets(context.store);
    if (context.json) context.out.json({ assets: all });
    else context.out.lines(assetTable(all, context.screen));
  },
});

const show = defineTool({
  description: "Show an asset, with its deployments and manifests. --verbose and --json list every package",
  args: { asset: ASSET },
  run(args, context) {
    const { store, out } = context;
    const asset = readAsset(store, findAsset(store, args.asset));
    const manifests = listManifests(store, asset.id);
    const installed = context.json || context.verbose ? listInstalled(store, asset.id).map(({ item }) => item) : [];
    if (context.json) out.json({ ...asset, manifests, installed });
    else out.lines(assetNote({ asset, manifests, installed }, context.screen));
  },
});

const set = defineTool({
  description: "Say whose an asset is and how much it matters. The value none clears a field",
  args: {
    asset: ASSET,
    owner: { type: "string", valueHint: "NAME", description: "A person's name or e-mail address" },
    team: { type: "string", valueHint: "NAME", description: "The team that answers for it" },
    criticality: { type: "string", valueHint: "LEVEL", description: CRITICALITIES.join(", ") },
    exposure: { type: "string", valueHint: "LEVEL", description: "internet, internal or isolated" },
  },
  async run(args, context) {
    const change: AssetChange = {
      owner: settingOf(args.owner, parseOwnerName),
      team: settingOf(args.team, parseOwnerName),
      criticality: settingOf(args.criticality, (typed) => parseWord(typed, CRITICALITIES, "criticality")),
      exposure: settingOf(args.exposure, (typed) => parseWord(typed, EXPOSURES, "exposure")),
    };
    if (Object.values(change).every((value) => value === undefined)) {
      throw new UsageError("Nothing to set: give --owner, --team, --criticality or --exposure.");
    }
    const { store, out } = context;
    const named = findAsset(store, args.asset);
    setAsset(store, named, { ...change, actor: context.actor });
    await context.afterChange();
    const asset = readAsset(store, named);
    if (context.json) out.json(asset);
    else out.lines(assetNote({ asset, manifests: [], installed: [] }, context.screen));
  },
});

export const assets = {
  ...list,
  meta: { description: "See the machines and services, and set their owner, team, criticality and exposure" },
  subCommands: { list, show, set },
};

if (import.meta.main) await runTool(assets, "assets");
