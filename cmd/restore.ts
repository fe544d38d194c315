import { existsSync } from "node:fs";
import { join } from "node:path";
import { listLeftOut, restore as restoreStore } from "../src/app/backup/mod.ts";
import { messageOf } from "../src/base/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { restoreLines } from "../src/interfaces/cli/views/backup-views.ts";

export const restore = defineTool({
  description: "Verify a backup and put back its store, policy and quarantine. What they replace is kept",
  args: {
    file: { type: "positional", required: true, description: "A backup, with its .sha256 file beside it" },
    "without-checksum": { type: "boolean", description: "Accept a backup that has no .sha256 file" },
    "store-only": { type: "boolean", description: "Leave the policy, the settings and the quarantine as they are" },
  },
  async run(args, context) {
    const { dataDir, dbPath, actor, screen } = context;
    const ownStore = join(dataDir, "secops.db");
    // The files belong with the data folder's own store, so restoring a second store must not replace them.
    const isStoreOnly = args["store-only"] || (dbPath !== ownStore && existsSync(ownStore));
    const withoutChecksum = args["without-checksum"];
    const restored = await restoreStore(args.file, {
      dbPath,
      actor,
      withoutChecksum,
      ...(!isStoreOnly && { dataDir }),
    });
    try {
      await context.afterChange();
    } catch (error) {
      context.warn(`The report and the guard's policy are out of date until the next scan: ${messageOf(error)}`);
    }
    const lacking = restored.files.includes("config.toml") ? listLeftOut(dataDir) : [];
    const warnings = lacking.map(
      (key) => `The backup left out ${key} of config.toml, a secret. Set SECOPS_${key.toUpperCase()} in secops.env`,
    );
    return { value: restored, view: () => restoreLines(restored, screen), warnings };
  },
});

if (import.meta.main) await runTool(restore, "restore");
