import { hostname } from "node:os";
import { readMeta } from "../../db/mod.ts";
import { atLeast, counted, didYouMean, ruleId, SEVERITIES, UsageError, visibleJson } from "../../src/base/mod.ts";
import { DISPOSITIONS, type Finding, STATUSES } from "../../src/contracts/mod.ts";
import { countFindings, type FindingFilter, findingsCsv, findingsJson, listFindings } from "../../src/findings/mod.ts";
import {
  type Context,
  defineTool,
  parseCount,
  parseTimeFlag,
  parseWord,
  parseWords,
} from "../../src/interfaces/cli/mod.ts";
import { findingTable } from "../../src/interfaces/cli/views/finding-table.ts";

/** A mistyped rule would read as "nothing found". One that has since been removed may still have findings. */
async function checkRules({ store, dataDir }: Context, rules: readonly string[]): Promise<void> {
  const unseen = rules.filter((rule) => sum(countFindings(store, { rules: [rule] })) === 0);
  if (unseen.length === 0) return;
  const { listRules, loadPolicy } = await import("../../src/detection/rules/mod.ts");
  const known = listRules(await loadPolicy(dataDir)).map(({ id }) => id);
  const unknown = unseen.find((rule) => !known.includes(rule));
  if (unknown !== undefined) throw new UsageError(`Cannot find rule "${unknown}".${didYouMean(unknown, known)}`);
}

/** One event a line, as collectors take them; with `--json`, one value that lists them. */
async function printOcsf({ out, json }: Context, found: Generator<Finding>): Promise<void> {
  const { ocsfFinding } = await import("../../src/delivery/mod.ts");
  const host = hostname();
  const events = found.map((finding) => ocsfFinding(finding, { host }));
  if (json) out.jsonList("findings", events);
  else out.lines(events.map((event) => visibleJson(event, 0)));
}

export const list = defineTool({
  description: "List findings, the most severe first",
  args: {
    severity: { type: "string", valueHint: "LEVEL,...", description: `Exactly these: ${SEVERITIES.join(", ")}` },
    "min-severity": { type: "string", valueHint: "LEVEL", description: "This level and those above it" },
    status: { type: "string", valueHint: "STATUS,...", description: STATUSES.join(", ") },
    disposition: { type: "string", valueHint: "WORD,...", description: DISPOSITIONS.join(", ") },
    rule: { type: "string", valueHint: "RULE,...", description: "With a match of one of these rules" },
    session: { type: "string", valueHint: "SESSION", description: "In this session: its key, or a start of its ID" },
    since: { type: "string", valueHint: "TIME", description: "Last seen since a date, a time, or 24h or 7d ago" },
    search: { type: "string", valueHint: "TEXT", description: "With this text in the title, evidence or notes" },
    limit: { type: "string", valueHint: "N", description: "At most this many" },
    format: { type: "string", valueHint: "FORMAT", description: "table (the default), csv, json or ocsf" },
  },
  async run(args, context) {
    const format = parseWord(
      args.format ?? (context.json ? "json" : "table"),
      ["table", "csv", "json", "ocsf"],
      "format",
    );
    if (context.json && format !== "json" && format !== "ocsf")
      throw new UsageError(`--json and --format ${format} exclude each other.`);
    const floor = parseWord(args["min-severity"] ?? "INFO", SEVERITIES, "severity");
    const filter: FindingFilter = {
      severities: (parseWords(args.severity, SEVERITIES, "severity") ?? SEVERITIES).filter((level) =>
        atLeast(level, floor),
      ),
      statuses: parseWords(args.status, STATUSES, "status"),
      dispositions: parseWords(args.disposition, DISPOSITIONS, "disposition"),
      rules: args.rule?.split(",").map(ruleId),
      session: args.session,
      since: parseTimeFlag(args.since, "--since"),
      search: args.search,
      limit: parseCount(args.limit, "--limit"),
    };
    const { store, out, log } = context;
    await checkRules(context, filter.rules ?? []);
    const found = listFindings(store, filter);
    if (format === "json") out.stream(findingsJson(found));
    else if (format === "ocsf") await printOcsf(context, found);
    else if (format === "csv") out.lines(findingsCsv(found));
    else out.lines(findingTable(found, context.screen));
    out.flush();

    const total = format === "table" ? sum(countFindings(store, filter)) : undefined;
    if (!readMeta(store, "last_run_at"))
      log.warn(`No scan of your agents has finished yet. Run ${context.command("live")}`);
    else if (total === 0) log.info(sum(countFindings(store)) > 0 ? "No finding matches." : "There are no findings.");
    else if (total && total > (filter.limit ?? total))
      log.info(`Showing ${filter.limit} of ${counted(total, "finding")}.`);
  },
});

export function sum(counts: Record<string, number>): number {
  return Object.values(counts).reduce((total, count) => total + count, 0);
}
