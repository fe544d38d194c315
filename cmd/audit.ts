import { defineCommand } from "citty";
import { sqliteDriver } from "../db/mod.ts";
import { readLatestAccess } from "../src/audit/access-log/mod.ts";
import { verifyAudit } from "../src/audit/mod.ts";
import { resolveFindingId } from "../src/findings/mod.ts";
import { defineTool, parseCount, parseTimeFlag, runTool } from "../src/interfaces/cli/mod.ts";
import { accessLogResult, auditListResult, verdictResult } from "../src/interfaces/cli/views/audit-views.ts";

const DEFAULT_ACCESS_LIMIT = 100;

const list = defineTool({
  description: "List the changes that were recorded, oldest first",
  args: {
    finding: { type: "string", valueHint: "ID", description: "Only changes to this finding" },
    since: { type: "string", valueHint: "TIME", description: "Since a date, a time, or 24h or 7d ago" },
    limit: { type: "string", valueHint: "N", description: "Only the latest N" },
  },
  run: (args, context) =>
    auditListResult(context, {
      since: parseTimeFlag(args.since, "--since"),
      limit: parseCount(args.limit, "--limit"),
      subject: args.finding && resolveFindingId(context.store, args.finding),
    }),
});

const verify = defineTool({
  description: "Check that no entry was edited, removed or moved",
  run: (_args, context) => verdictResult(verifyAudit(context.requireStore())),
});

const access = defineTool({
  description: "List the requests that the server handled or refused, oldest first",
  args: {
    actor: {
      type: "string",
      valueHint: "NAME",
      description: "Only requests whose token has this label or fingerprint",
    },
    refused: { type: "boolean", description: "Only the requests that were refused" },
    since: { type: "string", valueHint: "TIME", description: "Since a date, a time, or 24h or 7d ago" },
    limit: { type: "string", valueHint: "N", description: `Only the latest N (default: ${DEFAULT_ACCESS_LIMIT})` },
  },
  async run({ actor, refused, ...args }, context) {
    const since = parseTimeFlag(args.since, "--since");
    const limit = parseCount(args.limit, "--limit") ?? DEFAULT_ACCESS_LIMIT;
    return accessLogResult(await readLatestAccess(sqliteDriver(context.store), { actor, refused, since, limit }));
  },
});

export const audit = defineCommand({
  meta: { description: "Read and verify the audit trail of changes, and read the access log" },
  subCommands: { list, verify, access },
});

if (import.meta.main) await runTool(audit, "audit");
