import { afterChange } from "../src/app/after-change.ts";
import { UsageError, visible } from "../src/base/mod.ts";
import { defineTool, EXIT, runTool } from "../src/interfaces/cli/mod.ts";
import { inventoryLines, manifestTable, packageSearchLines } from "../src/interfaces/cli/views/inventory-views.ts";
import {
  advisoriesRevision,
  findAsset,
  listManifests,
  locatePackage,
  readAsset,
  readBuild,
  remoteName,
  takeInventory,
} from "../src/supply-chain/mod.ts";

const SKIPS_SHOWN = 10;

const list = defineTool({
  description: "List the manifests in the inventory",
  args: { asset: { type: "string", valueHint: "NAME", description: "On this asset only" } },
  run(args, context) {
    const { store, out, log } = context;
    const manifests = listManifests(store, args.asset === undefined ? undefined : findAsset(store, args.asset).id);
    if (context.json) return out.json({ manifests });
    if (manifests.length > 0) out.lines(manifestTable(manifests, context.screen));
    else log.info(`No manifests to show. Add some with: ${context.command("inventory", "PATH")}`);
  },
});

const where = defineTool({
  description: "Show where a package is, which agent installed it, and whose machine that is",
  args: {
    package: {
      type: "positional",
      required: true,
      description: "NAME, NAME@VERSION, npm:NAME, an ID or a package URL",
    },
  },
  run(args, context) {
    const found = locatePackage(context.requireStore(), args.package);
    if (context.json) context.out.json(found);
    else if (found.assets.length > 0) context.out.lines(packageSearchLines(found, context.screen));
    else
      context.out.lines([`${visible(args.package)} is in no recorded manifest, and no agent was seen to install it.`]);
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
        "A project, a lockfile, an SBOM or a runtime's state folder (default: the runtime's usual places and SECOPS_INVENTORY_PATHS)",
    },
    asset: { type: "string", valueHint: "NAME", description: "Where they are installed (default: this machine)" },
    build: {
      type: "string",
      valueHint: "ID",
      description: "The CI build made from them. With --asset, it is deployed there",
    },
    artifact: { type: "string", valueHint: "HASH|FILE", description: "What that build produced" },
    repository: { type: "string", valueHint: "URL", description: "Their repository (default: the git remote)" },
  },
  async run(args, context) {
    if (args._.includes("")) throw new UsageError("PATH is empty.");
    if ((args.build === undefined) !== (args.artifact === undefined)) {
      throw new UsageError("--build and --artifact go together.");
    }
    if (args._.length === 0 && (args.asset ?? args.build ?? args.repository)) {
      throw new UsageError("Missing PATH: --asset, --build and --repository say what a PATH is.");
    }
    const remote = args.repository && (remoteName(args.repository) ?? remoteName(`https://${args.repository}`));
    if (args.repository && !remote) throw new UsageError("--repository takes a remote such as example.com/acme/shop.");
    const build = args.build && args.artifact ? await readBuild(args.build, args.artifact) : undefined;

    const { store, config, out, log } = context;
    const paths = args._.length > 0 ? args._ : undefined;
    const taken = await takeInventory(store, config, { paths, asset: args.asset, build, remote });
    const findings = await afterChange(store, config, { warn: context.warn, strict: true });

    const errors = taken.problems.map(({ locator, reason }) => `Cannot read ${visible(locator)}: ${visible(reason)}`);
    const isEmpty = taken.counts.manifests + taken.counts.manifests_gone === 0;
    if (isEmpty && errors.length === 0) {
      const hint = paths ? "" : ` Name a project with: ${context.command("inventory", "PATH")}`;
      errors.push(`Found no lockfile, requirements file, SBOM or runtime's folder, so nothing was recorded.${hint}`);
    } else if (build && !taken.build) errors.push("The build was not recorded, since no manifest was read.");
    if (context.json) out.json({ ...taken, findings, ...(errors.length > 0 && { error: errors.join("\n") }) });
    else if (!isEmpty) {
      const standing = {
        open: readAsset(store, taken.asset).open_findings,
        hasAdvisories: advisoriesRevision(store) > 0,
      };
      out.lines(inventoryLines(taken, { ...findings, ...standing }, context.view));
    }
    out.flush();
    const shown = context.verbose ? taken.skipped : taken.skipped.slice(0, SKIPS_SHOWN);
    for (const { locator, reason } of shown) log.warn(`Skipped ${visible(locator)}: ${visible(reason)}`);
    if (shown.length < taken.skipped.length) log.warn(`${taken.skipped.length - shown.length} more: see --verbose`);
    for (const error of errors) log.error(error);
    return errors.length > 0 ? EXIT.failed : EXIT.done;
  },
});

export const inventory = { ...record, subCommands: { list, where } };

if (import.meta.main) await runTool(inventory, "inventory");
