/** A case as Markdown. All that came from telemetry or a person stays text, whatever renders it. */
import { eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { defang, visible } from "../../base/mod.ts";
import type { Case } from "../../contracts/mod.ts";
import { describeCaseChange, partName } from "./describe-change.ts";
import { readCase } from "./read.ts";

/** One line in which no markup, link, address or mention is live. It may not start a line of the report. */
function plain(text: string): string {
  return defang(visible(text))
    .replace(/\bwww\./gi, (start) => `${start.slice(0, -1)}[.]`)
    .replace(/(?<![\p{L}\p{N}])@|@(?=[\w.-]*\.[\d_-]*[a-z])/giu, "[@]")
    .replace(/[\\`*~|$[\]]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|#(?=\s*$)/gu, "\\$&")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

/** A paragraph for each line, none of which can start a list, a heading or a rule. */
function quoted(text: string): string {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  return lines.map((line) => `> ${plain(line.trim()).replace(/^(\d*)([-+=#.):])/, "$1\\$2")}`).join("\n>\n");
}

function table(heading: string[], rows: (string | null)[][]): string {
  if (rows.length === 0) return "";
  const cells = rows.map((row) => row.map((cell) => plain(cell ?? "")));
  return [heading, heading.map(() => "---"), ...cells].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function names(ids: string[]): string {
  return ids.map(partName).join(", ");
}

function overview({ id, status, severity, owner, team, candidate, created_at, updated_at }: Case): string {
  const fields = { Case: id, Status: status, Severity: severity, Owner: owner, Team: team, Candidate: candidate };
  return Object.entries({ ...fields, Opened: created_at, Updated: updated_at })
    .flatMap(([name, value]) => (value === null ? [] : `- **${name}:** ${plain(value)}`))
    .join("\n");
}

function actionsOf({ db }: Store, caseId: string): string {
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
    rows.map(({ action: is, approver }) => [is.id, is.kind, is.state, is.proposedBy, approver, is.plan.summary]),
  );
}

/** By the case's full ID. The same case always gives the same text. */
export function caseReport(store: Store, id: string): string {
  const held = readCase(store, id);
  const sections = {
    Summary: quoted(held.summary ?? ""),
    Findings: table(
      ["Finding", "Severity", "Status", "Disposition", "Title"],
      held.findings.map(({ id, severity, status, disposition, title }) => [id, severity, status, disposition, title]),
    ),
    Alerts: table(
      ["Alert", "Severity", "Raised", "Title"],
      held.alerts.map(({ id, severity, time, title }) => [id, severity, time, title]),
    ),
    Hypotheses: table(
      ["ID", "Statement", "State", "For", "Against"],
      held.hypotheses.map((is) => [
        partName(is.id),
        is.statement,
        is.state,
        names(is.supported_by),
        names(is.refuted_by),
      ]),
    ),
    Evidence: table(
      ["ID", "Summary", "Source", "Locator", "Hash"],
      held.evidence.map((is) => [partName(is.id), is.summary, is.source, is.locator, is.content_hash]),
    ),
    Indicators: table(
      ["Kind", "Value"],
      held.indicators.map(({ kind, value }) => [kind, value]),
    ),
    Tasks: table(
      ["ID", "Task", "Status", "Assignee"],
      held.tasks.map(({ id, title, status, assignee }) => [partName(id), title, status, assignee]),
    ),
    Actions: actionsOf(store, id),
    Notes: held.notes
      .map(({ author, time, text }) => `On ${time}, ${plain(author)} wrote:\n\n${quoted(text)}`)
      .join("\n\n"),
    History: table(
      ["Time", "Who", "What"],
      held.history.map((change) => [change.time, change.actor, describeCaseChange(change)]),
    ),
  };
  const body = Object.entries(sections).flatMap(([title, text]) => (text ? [`## ${title}`, text] : []));
  return `${[`# ${plain(held.title)}`, overview(held), ...body].join("\n\n")}\n`;
}
