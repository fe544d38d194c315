import { backUp, backUpToDataFolder } from "../../src/app/backup/mod.ts";
import { UsageError } from "../../src/base/mod.ts";
import { workspaceOf } from "../../src/base/settings/mod.ts";
import { defineTool, parseCount } from "../../src/interfaces/cli/mod.ts";
import { backfillLines, backupLines } from "../../src/interfaces/cli/views/store-views.ts";
import { projectChanges, resetCheckpoints } from "../../src/projection/mod.ts";

export const backfill = defineTool({
  description: "Back up the store, then project the source records that the ontology lacks",
  args: {
    "batch-limit": { type: "string", valueHint: "N", description: "Source rows in one transaction (default: 500)" },
    backup: { type: "string", valueHint: "FILE", description: "Where the backup goes (default: the data folder)" },
    rebuild: { type: "boolean", description: "Start from the first row, whatever the checkpoints say" },
  },
  async run(args, context) {
    const batchLimit = parseCount(args["batch-limit"], "--batch-limit");
    if (batchLimit === 0) throw new UsageError('Cannot use "0" for --batch-limit: it takes a whole number, 1 or more.');
    const { config, progress, out, screen } = context;
    const workspace = workspaceOf(config);
    const store = context.requireStore();
    const backup = await (args.backup ? backUp(store, args.backup) : backUpToDataFolder(store, config.dataDir));
    if (!context.json) out.lines(backupLines(backup, screen));
    out.flush();

    if (args.rebuild) resetCheckpoints(store, workspace);
    const projected = await projectChanges(store, {
      workspace,
      batchLimit,
      onBatch: (table, fraction) => progress.update(`Projecting ${table}`, fraction),
    }).finally(() => progress.clear());
    if (context.json) out.json({ workspace, ...projected, backup });
    else out.lines(backfillLines(projected, screen));
  },
});
