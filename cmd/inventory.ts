import { updateInventory } from "../src/app/inventory.ts";
import { UsageError } from "../src/base/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { inventoryResult } from "../src/interfaces/cli/views/inventory-results.ts";
import { manifestTable, packageSearchLines } from "../src/interfaces/cli/views/inventory-views.ts";
import { notReadLines } from "../src/interfaces/cli/views/not-checked-views.ts";
import {
  findAsset,
  listManifests,
  listUnreadFiles,
  locatePackage,
  normaliseRemote,
  parseBuild,
} from "../src/supply-chain/mod.ts";

const list = defineTool({
  description: "List the manifests in the inventory",
  args: { asset: { type: "string", valueHint: "NAME", description: "Only manifests on this asset" } },
  run(args, context) {
    const { store } = context;
    const asset = args.asset === undefined ? undefined : findAsset(store, args.asset).id;
    const [manifests, not_read] = [listManifests(store, asset), listUnreadFiles(store, asset)];
    return {
      value: { manifests, not_read },
      view: () => [...manifestTable(manifests, context.screen), ...notReadLines(not_read, context.view)],
      hint: () =>
        manifests.length === 0 && `No manifests to show. Add some with: ${context.command("inventory", "PATH")}`,
    };
  },
});

const where = defineTool({
  description: "Show where a package is installed, which agent installed it, and who owns the machine",
  args: {
    package: {
      type: "positional",
      required: true,
      description: "NAME, NAME@VERSION, npm:NAME, an ID or a package URL",
    },
  },
  run(args, context) {
    const found = locatePackage(context.requireStore(), args.package);
    return {
      value: found,
      view: () => [
        ...packageSearchLines(args.package, found, context.screen),
        ...notReadLines(found.not_read, context.view),
      ],
    };
  },
});

const record = defineTool({
  description: "Record which packages, skills and plugins are installed, and match them against the advisories",
  args: {
    path: {
      type: "positional",
      required: false,
      valueHint: "...",
      description:
        "A project, a lockfile, an SBOM or a runtime's state folder (default: the runtimes' default folders and SECOPS_INVENTORY_PATHS)",
    },
    asset: {
      type: "string",
      valueHint: "NAME",
      description: "The machine or service where the packages are installed (default: this machine)",
    },
    build: {
      type: "string",
      valueHint: "ID",
      description: "The CI build that used these packages. With --asset, it is recorded as deployed there",
    },
    artifact: { type: "string", valueHint: "HASH|FILE", description: "The artifact that the build produced" },
    repository: { type: "string", valueHint: "URL", description: "The project's repository (default: the git remote)" },
  },
  async run(args, context) {
    if (args._.includes("")) throw new UsageError("PATH is empty.");
    if ((args.build === undefined) !== (args.artifact === undefined)) {
      throw new UsageError("--build and --artifact must be given together.");
    }
    if (args._.length === 0 && (args.asset ?? args.build ?? args.repository)) {
      throw new UsageError("Missing PATH: --asset, --build and --repository describe the files in a PATH.");
    }
    const remote =
      args.repository && (normaliseRemote(args.repository) ?? normaliseRemote(`https://${args.repository}`));
    if (args.repository && !remote) throw new UsageError("--repository takes a remote such as example.com/acme/shop.");
    const build = args.build && args.artifact ? await parseBuild(args.build, args.artifact) : undefined;
    const options = { paths: args._.length > 0 ? args._ : undefined, asset: args.asset, build, remote };
    return inventoryResult(context, await updateInventory(context, options), options);
  },
});

export const inventory = { ...record, subCommands: { list, where } };

if (import.meta.main) await runTool(inventory, "inventory");
