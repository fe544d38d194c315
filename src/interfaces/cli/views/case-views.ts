import { visible } from "../../../base/mod.ts";
import type { Case, CaseSummary, CaseTask } from "../../../contracts/mod.ts";
import { describeCaseChange, partName } from "../../../response/cases/mod.ts";
import { badge, hanging, paint, type Screen } from "../terminal/mod.ts";
import { table } from "./control-views.ts";
import { fields, section, suggestions, type ViewOptions } from "./parts.ts";
import { minuteOf } from "./times.ts";

const HISTORY_SHOWN = 10;

export function caseTable(cases: CaseSummary[], screen: Screen): string[] {
  if (cases.length === 0) return [];
  const rows = cases.map(({ id, severity, status, owner, counts, title }) => [
    ...[id, severity ?? "-", status, owner ?? "-", String(counts.findings)],
    ...[counts.tasks === 0 ? "-" : `${counts.tasks - counts.open_tasks}/${counts.tasks}`, title],
  ]);
  return table(screen, ["ID", "SEVERITY", "STATUS", "OWNER", "FINDINGS", "DONE", "TITLE"], rows);
}

export function taskTable(tasks: CaseTask[], screen: Screen): string[] {
  if (tasks.length === 0) return [];
  const rows = tasks.map((task) => [task.case, partName(task.id), task.status, task.assignee ?? "-", task.title]);
  return table(screen, ["CASE", "TASK", "STATUS", "ASSIGNEE", "TITLE"], rows);
}

/** What one command did: the lines of history after the first `known`. */
export function caseChangeLines({ id, history }: Case, known: number): string[] {
  const changes = history.slice(known).map((change) => visible(describeCaseChange(change)));
  return (changes.length > 0 ? changes : ["nothing to change"]).map((change) => `${id}  ${change}`);
}

export function caseNote(held: Case, view: ViewOptions): string[] {
  const { screen, verbose } = view;
  const { id, history } = held;
  const dim = (text: string): string => paint(screen, "dim", text);
  const item = (lead: string, text: string): string[] => hanging(screen, `  ${lead}  `, visible(text));
  const under = (text: string): string[] => (text ? [`      ${dim(visible(text))}`] : []);
  const names = (label: string, ids: string[]): string[] =>
    ids.length > 0 ? [`${label} ${ids.map(partName).join(", ")}`] : [];
  const prose = (text: string, lead: string): string[] =>
    text.split("\n").flatMap((line) => hanging(screen, lead, visible(line)));
  const shown = verbose ? history : history.slice(-HISTORY_SHOWN);
  const sections = {
    Summary: held.summary ? prose(held.summary, "  ") : [],
    Findings: held.findings.flatMap((is) => [
      ...item(`${badge(screen, is.severity)}  ${is.id}`, is.title),
      `${" ".repeat(12)}${dim(`${is.status}, ${is.disposition}`)}`,
    ]),
    Alerts: held.alerts.flatMap((is) => item(`${badge(screen, is.severity)}  ${is.id}`, is.title)),
    Hypotheses: held.hypotheses.flatMap((is) => [
      ...item(partName(is.id), is.statement),
      ...under([is.state, ...names("for:", is.supported_by), ...names("against:", is.refuted_by)].join("; ")),
    ]),
    Evidence: held.evidence.flatMap((is) => [
      ...item(partName(is.id), is.summary),
      ...under(`${is.source}: ${is.locator}`),
      ...under(is.content_hash ?? ""),
    ]),
    Indicators: held.indicators.map(({ kind, value }) => `  ${dim(kind.padEnd(7))}  ${visible(value)}`),
    Tasks: held.tasks.flatMap(({ id, status, title, assignee }) =>
      item(`${partName(id)}  ${status}`, assignee ? `${title} (${assignee})` : title),
    ),
    Notes: held.notes.flatMap(({ time, author, text }) => [
      `  ${dim(minuteOf(time))}  ${visible(author)}`,
      ...prose(text, "    "),
    ]),
    History: [
      ...(shown.length < history.length
        ? [dim(`  ${history.length - shown.length} earlier; --verbose shows them`)]
        : []),
      ...shown.flatMap((change) => item(dim(minuteOf(change.time)), `${change.actor} ${describeCaseChange(change)}`)),
    ],
  };
  return [
    ...hanging(
      screen,
      held.severity ? `${paint(screen, held.severity, held.severity)}  ` : "",
      visible(held.title),
      "bold",
    ),
    "",
    ...fields(screen, {
      Case: id,
      Status: held.status,
      Owner: held.owner ?? "",
      Team: held.team ?? "",
      From: held.candidate ?? "",
      Opened: `${minuteOf(held.created_at)} UTC`,
    }),
    ...Object.entries(sections).flatMap(([title, lines]) => section(screen, title, lines)),
    ...suggestions(view, [...held.next_statuses.map((to) => ["cases", "set-status", id, to]), ["cases", "export", id]]),
  ];
}
