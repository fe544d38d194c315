/** What the `cases` commands print. */
import type { CaseExport, CaseUpdate } from "../../../app/cases.ts";
import { visible } from "../../../base/mod.ts";
import type { Case, CaseSummary, CaseTask } from "../../../contracts/mod.ts";
import { describeCaseChange, listCases, partName } from "../../../response/cases/mod.ts";
import type { Context } from "../context.ts";
import type { Result } from "../result.ts";
import { paint, type Screen, severityBadge, wrapIndented } from "../terminal/mod.ts";
import { applyLimit, MORE_ROWS } from "./limited-list.ts";
import { fields, section, suggestions, type ViewOptions } from "./parts.ts";
import { tableLines } from "./table.ts";
import { formatMinute } from "./times.ts";

const HISTORY_SHOWN = 10;

export function caseResult(context: Context, theCase: Case): Result {
  return { value: theCase, view: () => caseNote(theCase, context.view) };
}

/** The whole case as JSON, or else a line for each change that the command made. */
export function updateResult({ case: theCase, changes }: CaseUpdate): Result {
  const lines = changes.length > 0 ? changes.map(describeCaseChange) : ["nothing to change"];
  return { value: theCase, view: () => lines.map((line) => `${theCase.id}  ${visible(line)}`) };
}

export function caseListResult(context: Context, fetched: CaseSummary[], limit: number | undefined): Result {
  const { rows: cases, truncated } = applyLimit(fetched, limit);
  function hint(): string | false {
    if (fetched.length > 0) return truncated ? MORE_ROWS : false;
    return listCases(context.store, { limit: 1 }).length > 0 ? "No case matches." : "There are no cases.";
  }
  return { value: { cases, truncated }, view: () => caseTable(cases, context.screen), hint };
}

export function taskListResult(
  { screen }: Context,
  tasks: CaseTask[],
  { isFiltered }: { isFiltered: boolean },
): Result {
  return {
    value: { tasks },
    view: () => taskTable(tasks, screen),
    hint: () => tasks.length === 0 && (isFiltered ? "No task matches." : "There are no tasks."),
  };
}

export function exportResult(exported: CaseExport): Result {
  return {
    value: exported,
    view: () => ["path" in exported ? `Wrote ${visible(exported.path)}` : exported.markdown.trimEnd()],
  };
}

function caseTable(cases: CaseSummary[], screen: Screen): string[] {
  if (cases.length === 0) return [];
  const rows = cases.map(({ id, severity, status, owner, counts, title }) => [
    ...[id, severity ?? "-", status, owner ?? "-", String(counts.findings)],
    ...[counts.tasks === 0 ? "-" : `${counts.tasks - counts.open_tasks}/${counts.tasks}`, title],
  ]);
  return tableLines(screen, ["ID", "SEVERITY", "STATUS", "OWNER", "FINDINGS", "DONE", "TITLE"], rows);
}

function taskTable(tasks: CaseTask[], screen: Screen): string[] {
  if (tasks.length === 0) return [];
  const rows = tasks.map((task) => [task.case, partName(task.id), task.status, task.assignee ?? "-", task.title]);
  return tableLines(screen, ["CASE", "TASK", "STATUS", "ASSIGNEE", "TITLE"], rows);
}

function caseNote(theCase: Case, view: ViewOptions): string[] {
  const { screen, verbose } = view;
  const { id, history } = theCase;
  const dim = (text: string): string => paint(screen, "dim", text);
  const item = (lead: string, text: string): string[] => wrapIndented(screen, `  ${lead}  `, visible(text));
  const under = (text: string): string[] => (text ? [`      ${dim(visible(text))}`] : []);
  const names = (label: string, ids: string[]): string[] =>
    ids.length > 0 ? [`${label} ${ids.map(partName).join(", ")}`] : [];
  const prose = (text: string, lead: string): string[] =>
    text.split("\n").flatMap((line) => wrapIndented(screen, lead, visible(line)));
  const shown = verbose ? history : history.slice(-HISTORY_SHOWN);
  const sections = {
    Summary: theCase.summary ? prose(theCase.summary, "  ") : [],
    Findings: theCase.findings.flatMap((part) => [
      ...item(`${severityBadge(screen, part.severity)}  ${part.id}`, part.title),
      `${" ".repeat(12)}${dim(`${part.status}, ${part.disposition}`)}`,
    ]),
    Alerts: theCase.alerts.flatMap((part) => item(`${severityBadge(screen, part.severity)}  ${part.id}`, part.title)),
    Hypotheses: theCase.hypotheses.flatMap((part) => [
      ...item(partName(part.id), part.statement),
      ...under([part.state, ...names("for:", part.supported_by), ...names("against:", part.refuted_by)].join("; ")),
    ]),
    Evidence: theCase.evidence.flatMap((part) => [
      ...item(partName(part.id), part.summary),
      ...under(`${part.source}: ${part.locator}`),
      ...under(part.content_hash ?? ""),
    ]),
    Indicators: theCase.indicators.map(({ kind, value }) => `  ${dim(kind.padEnd(7))}  ${visible(value)}`),
    Tasks: theCase.tasks.flatMap(({ id, status, title, assignee }) =>
      item(`${partName(id)}  ${status}`, assignee ? `${title} (${assignee})` : title),
    ),
    Notes: theCase.notes.flatMap(({ time, author, text }) => [
      `  ${dim(formatMinute(time))}  ${visible(author)}`,
      ...prose(text, "    "),
    ]),
    History: [
      ...(shown.length < history.length
        ? [dim(`  ${history.length - shown.length} earlier; --verbose shows them`)]
        : []),
      ...shown.flatMap((change) =>
        item(dim(formatMinute(change.time)), `${change.actor} ${describeCaseChange(change)}`),
      ),
    ],
  };
  return [
    ...wrapIndented(
      screen,
      theCase.severity ? `${paint(screen, theCase.severity, theCase.severity)}  ` : "",
      visible(theCase.title),
      "bold",
    ),
    "",
    ...fields(screen, {
      Case: id,
      Status: theCase.status,
      Owner: theCase.owner ?? "",
      Team: theCase.team ?? "",
      From: theCase.candidate ?? "",
      Opened: `${formatMinute(theCase.created_at)} UTC`,
    }),
    ...Object.entries(sections).flatMap(([title, lines]) => section(screen, title, lines)),
    ...suggestions(view, [
      ...theCase.next_statuses.map((to) => ["cases", "set-status", id, to]),
      ["cases", "export", id],
    ]),
  ];
}
