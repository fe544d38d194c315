import { resolve } from "node:path";
import { defineCommand } from "citty";
import { replaceFile } from "../src/base/files/mod.ts";
import { UsageError, visible } from "../src/base/mod.ts";
import { CASE_STATUSES, type Case, TASK_STATUSES } from "../src/contracts/mod.ts";
import { resolveFindingId } from "../src/findings/mod.ts";
import { type Context, defineTool, parseCount, parseWord, parseWords, runTool } from "../src/interfaces/cli/mod.ts";
import { caseNote, caseTable, taskTable } from "../src/interfaces/cli/views/case-views.ts";
import {
  assignCase,
  caseReport,
  listCases,
  listTasks,
  openCase,
  promoteCandidate,
  readCase,
  resolveCaseId,
  setCaseStatus,
} from "../src/response/cases/mod.ts";
import { CASE, change, finish } from "./cases/change.ts";
import { partCommands } from "./cases/parts.ts";

const OPENING = {
  summary: { type: "string", valueHint: "TEXT", description: "What it is about" },
  owner: { type: "string", valueHint: "NAME", description: "Who leads it (default: you)" },
  team: { type: "string", valueHint: "NAME", description: "Whose it is" },
  finding: { type: "string", valueHint: "ID,...", description: "Findings or alerts to group" },
} as const;

function announce(context: Context, held: Case): Promise<void> {
  return finish(context, held, caseNote(held, context.view));
}

const open = defineTool({
  description: "Open a case",
  args: { title: { type: "positional", required: true, description: "In quotes" }, ...OPENING },
  run({ title, summary, owner, team, finding }, context) {
    const opening = { title, summary, owner, team, findings: finding?.split(","), actor: context.actor };
    return announce(context, openCase(context.store, opening));
  },
});

const promote = defineTool({
  description: "Open the case of a suspicious release, or show the one that it has",
  args: {
    candidate: { type: "positional", required: true, description: "A candidate's ID, or a unique start of it" },
    title: { type: "string", valueHint: "TEXT", description: "By default it names the release" },
    ...OPENING,
  },
  run({ candidate, title, summary, owner, team, finding }, context) {
    const opening = { title, summary, owner, team, findings: finding?.split(","), actor: context.actor };
    return announce(context, promoteCandidate(context.store, candidate, opening));
  },
});

const list = defineTool({
  description: "List cases, the latest opened first",
  args: {
    status: { type: "string", valueHint: "STATUS,...", description: CASE_STATUSES.join(", ") },
    owner: { type: "string", valueHint: "NAME", description: "Of this owner or team" },
    finding: { type: "string", valueHint: "ID", description: "That group this finding" },
    search: { type: "string", valueHint: "TEXT", description: "With this text in the ID, title or summary" },
    limit: { type: "string", valueHint: "N", description: "At most this many" },
  },
  run({ status, owner, finding, search, limit }, { store, out, json, log, screen }) {
    const statuses = parseWords(status, CASE_STATUSES, "status");
    const filter = { statuses, owner, search, finding: finding && resolveFindingId(store, finding) };
    const cases = [...listCases(store, filter).take(parseCount(limit, "--limit") ?? Infinity)];
    if (json) out.json({ cases });
    else if (cases.length > 0) out.lines(caseTable(cases, screen));
    else log.info(listCases(store).next().done ? "There are no cases." : "No case matches.");
  },
});

const show = defineTool({
  description: "Show one case",
  args: { case: CASE },
  run(args, { store, out, json, view }) {
    const held = readCase(store, resolveCaseId(store, args.case));
    if (json) out.json(held);
    else out.lines(caseNote(held, view));
  },
});

const status = defineTool({
  description: "Move a case on: open, investigating, confirmed or dismissed, closed",
  args: { case: CASE, status: { type: "positional", required: true, description: CASE_STATUSES.join(", ") } },
  run(args, context) {
    const to = parseWord(args.status, CASE_STATUSES, "status");
    return change(context, args.case, (id) => setCaseStatus(context.store, id, { to, actor: context.actor }));
  },
});

const assign = defineTool({
  description: "Set a case's owner or team",
  args: {
    case: CASE,
    owner: { type: "string", valueHint: "NAME", description: "Who leads it, or none" },
    team: { type: "string", valueHint: "NAME", description: "Whose it is, or none" },
  },
  run(args, context) {
    const [owner, team] = [args.owner, args.team].map((name) => (name?.toLowerCase() === "none" ? null : name));
    if (owner === undefined && team === undefined) throw new UsageError("Nothing to set: give --owner or --team.");
    return change(context, args.case, (id) => assignCase(context.store, id, { owner, team, actor: context.actor }));
  },
});

const tasks = defineTool({
  description: "List the tasks of all cases, the oldest first",
  args: {
    status: { type: "string", valueHint: "STATUS,...", description: TASK_STATUSES.join(", ") },
    assignee: { type: "string", valueHint: "NAME", description: "Given to this person" },
  },
  run({ status, assignee }, { store, out, json, log, screen }) {
    const tasks = listTasks(store, { statuses: parseWords(status, TASK_STATUSES, "status"), assignee });
    if (json) out.json({ tasks });
    else if (tasks.length > 0) out.lines(taskTable(tasks, screen));
    else log.info(status || assignee ? "No task matches." : "There are no tasks.");
  },
});

const report = defineTool({
  description: "Write a case's report in Markdown",
  args: { case: CASE, out: { type: "string", valueHint: "FILE", description: "Where to (default: stdout)" } },
  run(args, { store, out, json }) {
    const id = resolveCaseId(store, args.case);
    const [markdown, path] = [caseReport(store, id), args.out && resolve(args.out)];
    if (path) replaceFile(path, [markdown]);
    if (json) out.json(path ? { id, path } : { id, markdown });
    else out.lines([path ? `Wrote ${visible(path)}` : markdown.trimEnd()]);
  },
});

export const cases = defineCommand({
  meta: { description: "Investigate: group findings, weigh evidence, track tasks, and report" },
  subCommands: { open, promote, list, show, "set-status": status, assign, ...partCommands, tasks, export: report },
});

if (import.meta.main) await runTool(cases, "cases");
