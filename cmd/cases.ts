import { type CommandDef, defineCommand } from "citty";
import {
  addCaseNote,
  addEvidence,
  addHypothesis,
  addIndicators,
  addTask,
  addToCase,
  changeTask,
  exportCase,
  openCase,
  promoteCandidate,
  removeFromCase,
  updateCase,
  weighEvidence,
} from "../src/app/cases.ts";
import { UsageError } from "../src/base/mod.ts";
import { CASE_STATUSES, INDICATOR_KINDS, type Stance, TASK_STATUSES, type TaskStatus } from "../src/contracts/mod.ts";
import { resolveFindingId } from "../src/findings/mod.ts";
import { defineTool, parseCount, parseWord, parseWords, runTool } from "../src/interfaces/cli/mod.ts";
import {
  caseListResult,
  caseResult,
  exportResult,
  taskListResult,
  updateResult,
} from "../src/interfaces/cli/views/case-views.ts";
import { rowsToFetch } from "../src/interfaces/cli/views/limited-list.ts";
import { listCases, listTasks, readCase, resolveCaseId } from "../src/response/cases/mod.ts";

const ONE = { type: "positional", required: true } as const;
const MANY = { ...ONE, valueHint: "..." } as const;
const CASE = { ...ONE, description: "A case's ID, or a unique prefix of it" } as const;
const NEW_CASE = {
  summary: { type: "string", valueHint: "TEXT", description: "What the case is about" },
  owner: { type: "string", valueHint: "NAME", description: "Who leads the case (default: you)" },
  team: { type: "string", valueHint: "NAME", description: "The team responsible for the case" },
  finding: { type: "string", valueHint: "ID,...", description: "Findings or alerts to add to the case" },
} as const;

const open = defineTool({
  description: "Open a case",
  args: { title: { ...ONE, description: "The case's title, in quotes" }, ...NEW_CASE },
  async run({ title, summary, owner, team, finding }, context) {
    const newCase = { title, summary, owner, team, findings: finding?.split(","), actor: context.actor };
    return caseResult(context, await openCase(context, newCase));
  },
});

const promote = defineTool({
  description: "Open a case for a suspicious release, or show the one that it already has",
  args: {
    candidate: { ...ONE, description: "A candidate's ID, or a unique prefix of it" },
    title: { type: "string", valueHint: "TEXT", description: "The case's title (default: one that names the release)" },
    ...NEW_CASE,
  },
  async run({ candidate, title, summary, owner, team, finding }, context) {
    const newCase = { title, summary, owner, team, findings: finding?.split(","), actor: context.actor };
    return caseResult(context, await promoteCandidate(context, candidate, newCase));
  },
});

const list = defineTool({
  description: "List cases, most recently opened first",
  args: {
    status: { type: "string", valueHint: "STATUS,...", description: CASE_STATUSES.join(", ") },
    owner: { type: "string", valueHint: "NAME", description: "Only cases with this owner or team" },
    finding: { type: "string", valueHint: "ID", description: "Only cases that include this finding" },
    search: { type: "string", valueHint: "TEXT", description: "Search the ID, title and summary for this text" },
    limit: { type: "string", valueHint: "N", description: "List at most this many" },
  },
  run({ status, owner, search, ...args }, context) {
    const { store } = context;
    const statuses = parseWords(status, CASE_STATUSES, "status");
    const finding = args.finding && resolveFindingId(store, args.finding);
    const limit = parseCount(args.limit, "--limit");
    const found = listCases(store, { statuses, owner, search, finding, limit: rowsToFetch(limit) });
    return caseListResult(context, found, limit);
  },
});

const show = defineTool({
  description: "Show one case",
  args: { case: CASE },
  run: (args, context) => caseResult(context, readCase(context.store, resolveCaseId(context.store, args.case))),
});

const setStatus = defineTool({
  description: "Move a case to its next status: open, investigating, confirmed or dismissed, closed",
  args: { case: CASE, status: { ...ONE, description: CASE_STATUSES.join(", ") } },
  run(args, context) {
    const status = parseWord(args.status, CASE_STATUSES, "status");
    return updateCase(context, args.case, { status, actor: context.actor }).then(updateResult);
  },
});

const assign = defineTool({
  description: "Set a case's owner or team",
  args: {
    case: CASE,
    owner: { type: "string", valueHint: "NAME", description: "Who leads the case. The value none clears it" },
    team: {
      type: "string",
      valueHint: "NAME",
      description: "The team responsible for the case. The value none clears it",
    },
  },
  run(args, context) {
    const [owner, team] = [args.owner, args.team].map((name) => (name?.toLowerCase() === "none" ? null : name));
    if (owner === undefined && team === undefined) throw new UsageError("Nothing to set: give --owner or --team.");
    return updateCase(context, args.case, { owner, team, actor: context.actor }).then(updateResult);
  },
});

const add = defineTool({
  description: "Add findings and alerts to a case. A finding's alerts are added with it",
  args: { case: CASE, id: { ...MANY, description: "A finding (OCF-…) or an alert (OCF-…-1)" } },
  run: (args, context) =>
    addToCase(context, args.case, { members: args._.slice(1), actor: context.actor }).then(updateResult),
});

const remove = defineTool({
  description: "Remove findings, alerts or indicators from a case",
  args: { case: CASE, id: { ...MANY, description: "A finding, an alert or an indicator" } },
  run: (args, context) =>
    removeFromCase(context, args.case, { members: args._.slice(1), actor: context.actor }).then(updateResult),
});

const evidence = defineTool({
  description: "Add a reference to evidence. The evidence itself is not copied",
  args: {
    case: CASE,
    source: { type: "string", valueHint: "NAME", description: "The system that holds the evidence, such as proxy-log" },
    locator: { type: "string", valueHint: "PLACE", description: "Where to find it: a path, a URL or a record's ID" },
    summary: { type: "string", valueHint: "TEXT", description: "What it shows" },
    hash: { type: "string", valueHint: "HEX", description: "The hash of its content: MD5, SHA-1, SHA-256 or SHA-512" },
  },
  run({ case: typed, source, locator, summary, hash }, context) {
    if (!source || !locator || !summary) throw new UsageError("Evidence needs --source, --locator and --summary.");
    const reference = { source, locator, summary, content_hash: hash, actor: context.actor };
    return addEvidence(context, typed, reference).then(updateResult);
  },
});

const hypothesis = defineTool({
  description: "Add a hypothesis",
  args: { case: CASE, statement: { ...ONE, description: "What may have happened, in quotes" } },
  run: ({ case: typed, statement }, context) =>
    addHypothesis(context, typed, { statement, actor: context.actor }).then(updateResult),
});

function assessmentTool(stance: Stance): CommandDef {
  return defineTool({
    description: `Record that evidence ${stance} a hypothesis`,
    args: {
      case: CASE,
      hypothesis: { ...ONE, description: "A hypothesis in the case, such as H1" },
      evidence: { ...MANY, description: "A piece of evidence in the case, such as E1" },
    },
    run({ case: typed, hypothesis, _: words }, context) {
      const assessment = { hypothesis, evidence: words.slice(2), stance, actor: context.actor };
      return weighEvidence(context, typed, assessment).then(updateResult);
    },
  });
}

const indicator = defineTool({
  description: "Add indicators of compromise. Defanged values such as example[.]com are accepted",
  args: {
    case: CASE,
    value: { ...MANY, description: "A domain, an IP address, a URL, a hash, or a package such as npm:chalk@5.6.1" },
    kind: {
      type: "string",
      valueHint: "KIND",
      description: `Accept only this kind of indicator: ${INDICATOR_KINDS.join(", ")}`,
    },
  },
  run(args, context) {
    const kind = args.kind === undefined ? undefined : parseWord(args.kind, INDICATOR_KINDS, "kind");
    const indicators = { values: args._.slice(1), kind, actor: context.actor };
    return addIndicators(context, args.case, indicators).then(updateResult);
  },
});

const task = defineTool({
  description: "Add a task",
  args: {
    case: CASE,
    title: { ...ONE, description: "What is to be done, in quotes" },
    assignee: { type: "string", valueHint: "NAME", description: "Who will do it" },
  },
  run: ({ case: typed, title, assignee }, context) =>
    addTask(context, typed, { title, assignee, actor: context.actor }).then(updateResult),
});

function taskStatusTool(status: TaskStatus, description: string): CommandDef {
  return defineTool({
    description,
    args: { case: CASE, task: { ...ONE, description: "A task in the case, such as T1" } },
    run: ({ case: typed, task }, context) =>
      changeTask(context, typed, { task, status, actor: context.actor }).then(updateResult),
  });
}

const note = defineTool({
  description: "Add a note",
  args: {
    case: CASE,
    text: { ...ONE, description: "The note, in quotes. If it starts with a dash, put -- before it" },
  },
  run: ({ case: typed, text }, context) =>
    addCaseNote(context, typed, { text, actor: context.actor }).then(updateResult),
});

const tasks = defineTool({
  description: "List the tasks of all cases, oldest first",
  args: {
    status: { type: "string", valueHint: "STATUS,...", description: TASK_STATUSES.join(", ") },
    assignee: { type: "string", valueHint: "NAME", description: "Assigned to this person" },
  },
  run({ status, assignee }, context) {
    const found = listTasks(context.store, { statuses: parseWords(status, TASK_STATUSES, "status"), assignee });
    return taskListResult(context, found, { isFiltered: Boolean(status || assignee) });
  },
});

const report = defineTool({
  description: "Write a case's report in Markdown",
  args: { case: CASE, out: { type: "string", valueHint: "FILE", description: "The file to write (default: stdout)" } },
  run: (args, context) => exportResult(exportCase(context, args.case, { file: args.out })),
});

export const cases = defineCommand({
  meta: { description: "Investigate: group findings, weigh evidence, track tasks, and report" },
  subCommands: {
    open,
    promote,
    list,
    show,
    "set-status": setStatus,
    assign,
    add,
    remove,
    "add-evidence": evidence,
    "add-hypothesis": hypothesis,
    support: assessmentTool("supports"),
    refute: assessmentTool("refutes"),
    "add-indicator": indicator,
    "add-task": task,
    "finish-task": taskStatusTool("done", "Mark a task as done"),
    "reopen-task": taskStatusTool("open", "Mark a task as open again"),
    "add-note": note,
    tasks,
    export: report,
  },
});

if (import.meta.main) await runTool(cases, "cases");
