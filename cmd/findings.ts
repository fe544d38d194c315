import { defineCommand } from "citty";
import { checkRuleIds, rebuildReport, triageFindings } from "../src/app/findings.ts";
import { parseIdPrefix } from "../src/base/ids/mod.ts";
import { atLeast, normaliseRuleId, SEVERITIES, UsageError } from "../src/base/mod.ts";
import { DISPOSITIONS, STATUSES } from "../src/contracts/mod.ts";
import { resolveFindingId } from "../src/findings/mod.ts";
import { defineTool, parseCount, parseTimeFlag, parseWord, parseWords, runTool } from "../src/interfaces/cli/mod.ts";
import {
  findingListResult,
  findingResult,
  parseListFormat,
  reportLines,
  triageResult,
} from "../src/interfaces/cli/views/finding-results.ts";

const ID = { type: "positional", required: true, description: "A finding's ID, or a unique prefix of it" } as const;
const IDS = { ...ID, valueHint: "..." } as const;

const list = defineTool({
  description: "List findings, most severe first",
  args: {
    severity: {
      type: "string",
      valueHint: "LEVEL,...",
      description: `Only these severities: ${SEVERITIES.join(", ")}`,
    },
    "min-severity": { type: "string", valueHint: "LEVEL", description: "Only this severity and above" },
    status: { type: "string", valueHint: "STATUS,...", description: STATUSES.join(", ") },
    disposition: { type: "string", valueHint: "WORD,...", description: DISPOSITIONS.join(", ") },
    rule: { type: "string", valueHint: "RULE,...", description: "Only findings that matched one of these rules" },
    session: {
      type: "string",
      valueHint: "SESSION",
      description: "Only findings in this session, given by its key or a prefix of its ID",
    },
    since: { type: "string", valueHint: "TIME", description: "Last seen since a date, a time, or 24h or 7d ago" },
    search: { type: "string", valueHint: "TEXT", description: "Search the title, evidence and notes for this text" },
    limit: { type: "string", valueHint: "N", description: "List at most this many" },
    format: { type: "string", valueHint: "FORMAT", description: "table (the default), csv, json or ocsf" },
  },
  async run(args, context) {
    const format = parseListFormat(args.format, context);
    const floor = parseWord(args["min-severity"] ?? "INFO", SEVERITIES, "severity");
    const severities = parseWords(args.severity, SEVERITIES, "severity") ?? SEVERITIES;
    const filter = {
      severities: severities.filter((level) => atLeast(level, floor)),
      statuses: parseWords(args.status, STATUSES, "status"),
      dispositions: parseWords(args.disposition, DISPOSITIONS, "disposition"),
      rules: args.rule?.split(",").map(normaliseRuleId),
      session: args.session,
      since: parseTimeFlag(args.since, "--since"),
      search: args.search,
      limit: parseCount(args.limit, "--limit"),
    };
    await checkRuleIds(context, filter.rules ?? []);
    return await findingListResult(context, filter, format);
  },
});

const show = defineTool({
  description: "Show one finding: what happened, the evidence, and what to do",
  args: { id: ID },
  run: (args, context) => findingResult(context, resolveFindingId(context.store, args.id)),
});

const setStatus = defineTool({
  description: "Set the status of findings",
  args: { id: IDS, status: { type: "positional", description: STATUSES.join(", ") } },
  async run({ _: words }, context) {
    const status = parseWord(words.at(-1) ?? "", STATUSES, "status");
    const triaged = await triageFindings(context, words.slice(0, -1), { status, actor: context.actor });
    return triageResult(context, triaged, "status");
  },
});

const setDisposition = defineTool({
  description: "Record your verdict on findings",
  args: { id: IDS, disposition: { type: "positional", description: DISPOSITIONS.join(", ") } },
  async run({ _: words }, context) {
    const disposition = parseWord(words.at(-1) ?? "", DISPOSITIONS, "disposition");
    const triaged = await triageFindings(context, words.slice(0, -1), { disposition, actor: context.actor });
    return triageResult(context, triaged, "disposition");
  },
});

const addNote = defineTool({
  description: "Add a note to findings",
  args: {
    id: IDS,
    author: { type: "positional", description: "The name of the note's author" },
    text: { type: "positional", description: "The note, in quotes. If it starts with a dash, put -- before it" },
  },
  async run({ _: words }, context) {
    const [ids, [actor = "", note = ""]] = [words.slice(0, -2), words.slice(-2)];
    if (ids.slice(1).some((word) => !parseIdPrefix("finding", word))) {
      throw new UsageError("Too many arguments: put the note in quotes, after the IDs and the author.");
    }
    return triageResult(context, await triageFindings(context, ids, { note, actor }), "note");
  },
});

const report = defineTool({
  description: "Regenerate findings.json from the store, and save a timestamped copy",
  async run(_args, context) {
    context.requireStore();
    const rebuilt = await rebuildReport(context);
    return { value: rebuilt, view: () => reportLines(rebuilt) };
  },
});

export const findings = defineCommand({
  meta: { description: "List, read and triage findings" },
  subCommands: { list, show, "set-status": setStatus, "set-disposition": setDisposition, "add-note": addNote, report },
});

if (import.meta.main) await runTool(findings, "findings");
