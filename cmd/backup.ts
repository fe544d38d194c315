import { backUp } from "../src/app/backup/mod.ts";
import { UsageError } from "../src/base/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { backupLines } from "../src/interfaces/cli/views/backup-views.ts";

export const backup = defineTool({
  description: "Back up the store, the policy and the quarantine in one file, and verify it. The store can stay in use",
  args: {
    out: { type: "string", valueHint: "FILE", description: "The file to create, outside any git work tree (required)" },
  },
  async run(args, context) {
    if (args.out === undefined) throw new UsageError("Missing --out FILE.");
    const written = await backUp(context.requireStore(), args.out, context.dataDir);
    const warnings = written.left_out.map((item) => `Left out ${item}`);
    return { value: written, view: () => backupLines(written, context.screen), warnings };
  },
});

if (import.meta.main) await runTool(backup, "backup");
