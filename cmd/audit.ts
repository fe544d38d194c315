import { defineCommand } from "citty";
import { listAudit, verifyAudit } from "../src/audit/mod.ts";
import { resolveFindingId } from "../src/findings/mod.ts";
import { auditTable, counted } from "../src/terminal/mod.ts";
import { defineTool, EXIT, parseCount, parseTime, runTool } from "./cli/mod.ts";

const list = defineTool({
  description: "List the changes that were recorded, oldest first",
  args: {
    finding: { type: "string", valueHint: "ID", description: "To this finding only" },
    since: { type: "string", valueHint: "TIME", description: "Since a date, a time, or 24h or 7d ago" },
    limit: { type: "string", valueHint: "N", description: "Only the latest so many" },
  },
  run(args, context) {
    const filter = { since: parseTime(args.since, "--since"), limit: parseCount(args.limit, "--limit") };
    const { store, out } = context;
    const entries = listAudit(store, { ...filter, subject: args.finding && resolveFindingId(store, args.finding) });
    if (context.json) out.jsonList("entries", entries);
    else out.lines(auditTable(entries, context.screen));
  },
});

const verify = defineTool({
  description: "Check that no entry was edited, removed or moved",
  run(_args, { existingStore: store, out, log, json }) {
    const verdict = verifyAudit(store);
    if (verdict.ok) {
      if (json) out.json(verdict);
      else
        out.lines([
          `The audit trail is intact: ${counted(verdict.entries, "entry", "entries")}.`,
          `Head: ${verdict.head}`,
        ]);
      return EXIT.done;
    }
    const error = `The audit trail is broken: ${verdict.problem}`;
    if (json) out.json({ ...verdict, error });
    log.error(error);
    return EXIT.failed;
  },
});

export const audit = defineCommand({
  meta: { description: "Read and verify the trail of changes to findings and policy" },
  subCommands: { list, verify },
});

if (import.meta.main) await runTool(audit, "audit");
