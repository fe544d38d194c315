import { restore as restoreStore } from "../src/app/backup/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { restoreLines } from "../src/interfaces/cli/views/backup-views.ts";

export const restore = defineTool({
  description: "Verify a backup and replace the store with it. The old store is kept under another name",
  args: {
    file: { type: "positional", required: true, description: "A backup, with its .sha256 file beside it" },
    "without-checksum": { type: "boolean", description: "Accept a backup that has no .sha256 file" },
  },
  async run(args, { config, actor, screen }) {
    const withoutChecksum = args["without-checksum"];
    const restored = await restoreStore(args.file, { dbPath: config.dbPath, actor, withoutChecksum });
    return { value: restored, view: () => restoreLines(restored, screen) };
  },
});

if (import.meta.main) await runTool(restore, "restore");
