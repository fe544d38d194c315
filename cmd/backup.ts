import { backUp } from "../src/app/backup/mod.ts";
import { UsageError } from "../src/base/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { backupLines } from "../src/interfaces/cli/views/store-views.ts";

export const backup = defineTool({
  description: "Write a checked copy of the store, even while it is in use",
  args: { out: { type: "string", valueHint: "FILE", description: "A new file, outside any git work tree (required)" } },
  async run(args, context) {
    if (args.out === undefined) throw new UsageError("Missing --out FILE.");
    const written = await backUp(context.requireStore(), args.out);
    if (context.json) context.out.json(written);
    else context.out.lines(backupLines(written, context.screen));
  },
});

if (import.meta.main) await runTool(backup, "backup");
