import { hostname } from "node:os";
import { defineCommand } from "citty";
import { readMeta } from "../db/mod.ts";
import {
  atLeast,
  DISPOSITIONS,
  type Finding,
  ruleId,
  SEVERITIES,
  STATUSES,
  UsageError,
  visible,
  visibleJson,
} from "../src/contracts/mod.ts";
import {
  addNote,
  countFindings,
  type FindingFilter,
  findingsCsv,
  findingsJson,
  listFindings,
  readFinding,
  resolveFindingId,
  setDisposition,
  setStatus,
  type TriageResult,
  writeReport,
} from "../src/findings/mod.ts";
import { keepUp } from "../src/projection/mod.ts";
import { breakdownText, counted, findingNote, findingTable } from "../src/terminal/mod.ts";
import {
  type Context,
  defineTool,
  didYouMean,
  parseCount,
  parseTime,
  parseWord,
  parseWords,
  runTool,
} from "./cli/mod.ts";

const EVIDENCE_ON_A_PAGE = 30;
const ID = { type: "positional", required: true, description: "A finding's ID, or a unique start of it" } as const;
const IDS = { ...ID, valueHint: "..." } as const;

/** A mistyped rule would read as "nothing found". One that has since been removed may still have findings. */
async function checkRules({ store, dataDir }: Context, rules: readonly string[]): Promise<void> {
  const unseen = rules.filter((rule) => sum(countFindings(store, { rules: [rule] })) === 0);
  if (unseen.length === 0) return;
  const { listRules, loadPolicy } = await import("../src/rules/mod.ts");
  const known = listRules(await loadPolicy(dataDir)).map(({ id }) => id);
  const unknown = unseen.find((rule) => !known.includes(rule));
  if (unknown !== undefined) throw new UsageError(`Cannot find rule "${unknown}".${didYouMean(unknown, known)}`);
}

/** One event a line, as collectors take them; with `--json`, one value that lists them. */
async function printOcsf({ out, json }: Context, found: Generator<Finding>): Promise<void> {
  const { ocsfFinding } = await import("../src/integrations/mod.ts");
  const host = hostname();
  const events = found.map((finding) => ocsfFinding(finding, { host }));
  if (json) out.jsonList("findings", events);
  else out.lines(events.map((event) => visibleJson(event, 0)));
}

const list = defineTool({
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
      since: parseTime(args.since, "--since"),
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

const show = defineTool({
  description: "Show one finding as an incident note",
  args: { id: ID },
  run({ id }, { store, out, json, view }) {
    const brief = json || view.verbose ? {} : { evidenceLimit: EVIDENCE_ON_A_PAGE };
    const finding = readFinding(store, resolveFindingId(store, id), brief);
    if (json) out.json(finding);
    else out.lines(findingNote(finding, view));
  },
});

const status = defineTool({
  description: "Set the status of findings",
  args: { id: IDS, status: { type: "positional", description: STATUSES.join(", ") } },
  async run({ _: words }, context) {
    const to = parseWord(words.at(-1) ?? "", STATUSES, "status");
    printChanges(context, "status", setStatus(context.store, words.slice(0, -1), { to, actor: context.actor }));
    await projectTriage(context);
  },
});

const disposition = defineTool({
  description: "Record your verdict on findings",
  args: { id: IDS, disposition: { type: "positional", description: DISPOSITIONS.join(", ") } },
  async run({ _: words }, context) {
    const to = parseWord(words.at(-1) ?? "", DISPOSITIONS, "disposition");
    printChanges(
      context,
      "disposition",
      setDisposition(context.store, words.slice(0, -1), { to, actor: context.actor }),
    );
    await projectTriage(context);
  },
});

const note = defineTool({
  description: "Add a note to findings",
  args: {
    id: IDS,
    author: { type: "positional", description: "Who writes it" },
    text: { type: "positional", description: "The note, in quotes. Put -- before one that looks like a flag" },
  },
  async run({ _: words }, context) {
    const [author = "", text = ""] = words.slice(-2);
    const typed = words.slice(0, -2);
    if (typed.slice(1).some((word) => !/^(OCF-?)?[0-9A-F]+$/i.test(word))) {
      throw new UsageError("Too many arguments: put the note in quotes, after the IDs and the author.");
    }
    const { store, out, json } = context;
    const ids = addNote(store, typed, { author, text });
    if (json) out.stream(findingsJson(ids.map((id) => readFinding(store, id))));
    else out.lines(ids.map((id) => `${id}  note added`));
    await projectTriage(context);
  },
});

const report = defineTool({
  description: "Write findings.json and a timestamped copy again from the store",
  run(_args, { existingStore: store, config, out, json }) {
    const written = writeReport(store, config.dataDir);
    const breakdown = countFindings(store);
    const total = sum(breakdown);
    const summary = `Wrote ${counted(total, "finding")}${total > 0 ? ` (${breakdownText(breakdown)})` : ""} to`;
    if (json) out.json({ ...written, total, severity_breakdown: breakdown });
    else out.lines([summary, `  ${visible(written.path)}`, `  ${visible(written.snapshot)}`]);
  },
});

function printChanges({ store, out, json }: Context, field: string, changes: TriageResult[]): void {
  const describe = ({ from, to }: TriageResult): string => (from === to ? `was already ${to}` : `${from} → ${to}`);
  if (json) out.stream(findingsJson(changes.map(({ id }) => readFinding(store, id))));
  else out.lines(changes.map((change) => `${change.id}  ${field} ${describe(change)}`));
}

function projectTriage({ store, config, log }: Context): Promise<void> {
  return keepUp(store, config, { warn: (message) => log.warn(message) });
}

function sum(counts: Record<string, number>): number {
  return Object.values(counts).reduce((total, count) => total + count, 0);
}

export const findings = defineCommand({
  meta: { description: "List, read and triage findings" },
  subCommands: { list, show, "set-status": status, "set-disposition": disposition, "add-note": note, report },
});

if (import.meta.main) await runTool(findings, "findings");
