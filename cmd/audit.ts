import { defineCommand } from "citty";
import { sqliteDriver } from "../db/mod.ts";
import type { AccessEntry } from "../src/audit/access-log/mod.ts";
import { listAudit, verifyAudit } from "../src/audit/mod.ts";
import { counted, visible } from "../src/base/mod.ts";
import { resolveFindingId } from "../src/findings/mod.ts";
import { defineTool, EXIT, parseCount, parseTimeFlag, runTool } from "../src/interfaces/cli/mod.ts";
import { auditTable } from "../src/interfaces/cli/views/audit-table.ts";

const ACCESS_ENTRIES = 100;

const list = defineTool({
  description: "List the changes that were recorded, oldest first",
  args: {
    finding: { type: "string", valueHint: "ID", description: "To this finding only" },
    since: { type: "string", valueHint: "TIME", description: "Since a date, a time, or 24h or 7d ago" },
    limit: { type: "string", valueHint: "N", description: "Only the latest so many" },
  },
  run(args, context) {
    const filter = { since: parseTimeFlag(args.since, "--since"), limit: parseCount(args.limit, "--limit") };
    const { store, out } = context;
    const entries = listAudit(store, { ...filter, subject: args.finding && resolveFindingId(store, args.finding) });
    if (context.json) out.jsonList("entries", entries);
    else out.lines(auditTable(entries, context.screen));
  },
});

const verify = defineTool({
  description: "Check that no entry was edited, removed or moved",
  run(_args, context) {
    const { out, log, json } = context;
    const store = context.requireStore();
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

const access = defineTool({
  description: "List the server's reads, writes and refusals, oldest first",
  args: {
    actor: { type: "string", valueHint: "NAME", description: "With the token of this label or fingerprint" },
    refused: { type: "boolean", description: "Only the requests that were refused" },
    since: { type: "string", valueHint: "TIME", description: "Since a date, a time, or 24h or 7d ago" },
    limit: { type: "string", valueHint: "N", description: `Only the latest so many (default: ${ACCESS_ENTRIES})` },
  },
  async run({ actor, refused, since, limit }, context) {
    const bounds = { since: parseTimeFlag(since, "--since"), limit: parseCount(limit, "--limit") ?? ACCESS_ENTRIES };
    // Loaded here, so that the other commands do not wait for the HTTP framework.
    const { readAccessLog } = await import("../src/audit/access-log/mod.ts");
    const entries = await readAccessLog(sqliteDriver(context.store), { ...bounds, actor, refused });
    if (context.json) context.out.json({ entries });
    else if (entries.length === 0) context.log.info("No requests to show.");
    else context.out.lines(entries.map(accessLine));
  },
});

function accessLine({ time, actor, status, method, route, subject, code, count }: AccessEntry): string {
  const request = [`${method} ${route}`, subject, code, count > 1 && `${count} times`].filter(Boolean);
  return visible([time, (actor ?? "-").padEnd(21), status, ...request].join("  "));
}

export const audit = defineCommand({
  meta: { description: "Read and verify the trail of changes, and read the access log" },
  subCommands: { list, verify, access },
});

if (import.meta.main) await runTool(audit, "audit");
