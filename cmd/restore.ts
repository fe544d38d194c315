import { restore as restoreStore } from "../src/app/backup/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { restoreLines } from "../src/interfaces/cli/views/store-views.ts";

export const restore = defineTool({
  description: "Check a backup and put it in the store's place, keeping the store that it replaces",
  args: {
    file: { type: "positional", required: true, description: "A backup, with its .sha256 file beside it" },
    "without-checksum": { type: "boolean", description: "Accept a backup that has no .sha256 file" },
  },
  async run(args, { config, actor, json, out, screen }) {
    const withoutChecksum = args["without-checksum"];
    const restored = await restoreStore(args.file, { dbPath: config.dbPath, actor, withoutChecksum });
    if (json) out.json(restored);
    else out.lines(restoreLines(restored, screen));
  },
});

if (import.meta.main) await runTool(restore, "restore");
