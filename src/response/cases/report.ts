/** A case as Markdown. Text from telemetry or from a person is escaped, so that no renderer treats it as markup. */
import { eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { escapeLineStart, escapeMarkdown } from "../../base/mod.ts";
import type { Case } from "../../contracts/mod.ts";
import { describeCaseChange, partName } from "./describe-change.ts";
import { readCase } from "./read.ts";

/** A paragraph for each line, none of which can start a list, a heading or a rule. */
function blockquote(text: string): string {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  return lines.map((line) => `> ${escapeLineStart(escapeMarkdown(line.trim()))}`).join("\n>\n");
}

function table(heading: string[], rows: (string | null)[][]): string {
  if (rows.length === 0) return "";
  const cells = rows.map((row) => row.map((cell) => escapeMarkdown(cell ?? "")));
  return [heading, heading.map(() => "---"), ...cells].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function partNames(ids: string[]): string {
  return ids.map(partName).join(", ");
}

function overview({ id, status, severity, owner, team, candidate, created_at, updated_at }: Case): string {
  const fields = { Case: id, Status: status, Severity: severity, Owner: owner, Team: team, Candidate: candidate };
  return Object.entries({ ...fields, Opened: created_at, Updated: updated_at })
    .flatMap(([name, value]) => (value === null ? [] : `- **${name}:** ${escapeMarkdown(value)}`))
    .join("\n");
}

function actionsTable({ db }: Store, caseId: string): string {
  const { actions, actionApprovals } = tables;
  const rows = db
    .select({ action: actions, approver: actionApprovals.approver })
    .from(actions)
    .leftJoin(actionApprovals, eq(actionApprovals.actionId, actions.id))
    .where(eq(actions.caseId, caseId))
    .orderBy(actions.createdAt, actions.id)
    .all();
  return table(
    ["Action", "Kind", "State", "Proposed by", "Approved by", "Plan"],
    rows.map(({ action, approver }) => [
      action.id,
      action.kind,
      action.state,
      action.proposedBy,
      approver,
      action.plan.summary,
    ]),
  );
}

/** Takes the case's whole ID. The same case always gives the same text. */
export function caseReport(store: Store, id: string): string {
  const theCase = readCase(store, id);
  const sections = {
    Summary: blockquote(theCase.summary ?? ""),
    Findings: table(
      ["Finding", "Severity", "Status", "Disposition", "Title"],
      theCase.findings.map(({ id, severity, status, disposition, title }) => [
        id,
        severity,
        status,
        disposition,
        title,
      ]),
    ),
    Alerts: table(
      ["Alert", "Severity", "Raised", "Title"],
      theCase.alerts.map(({ id, severity, time, title }) => [id, severity, time, title]),
    ),
    Hypotheses: table(
      ["ID", "Statement", "State", "For", "Against"],
      theCase.hypotheses.map(({ id, statement, state, supported_by, refuted_by }) => [
        partName(id),
        statement,
        state,
        partNames(supported_by),
        partNames(refuted_by),
      ]),
    ),
    Evidence: table(
      ["ID", "Summary", "Source", "Locator", "Hash"],
      theCase.evidence.map(({ id, summary, source, locator, content_hash }) => [
        partName(id),
        summary,
        source,
        locator,
        content_hash,
      ]),
    ),
    Indicators: table(
      ["Kind", "Value"],
      theCase.indicators.map(({ kind, value }) => [kind, value]),
    ),
    Tasks: table(
      ["ID", "Task", "Status", "Assignee"],
      theCase.tasks.map(({ id, title, status, assignee }) => [partName(id), title, status, assignee]),
    ),
    Actions: actionsTable(store, id),
    Notes: theCase.notes
      .map(({ author, time, text }) => `On ${time}, ${escapeMarkdown(author)} wrote:\n\n${blockquote(text)}`)
      .join("\n\n"),
    History: table(
      ["Time", "Who", "What"],
      theCase.history.map((change) => [change.time, change.actor, describeCaseChange(change)]),
    ),
  };
  const body = Object.entries(sections).flatMap(([title, text]) => (text ? [`## ${title}`, text] : []));
  return `${[`# ${escapeMarkdown(theCase.title)}`, overview(theCase), ...body].join("\n\n")}\n`;
}
