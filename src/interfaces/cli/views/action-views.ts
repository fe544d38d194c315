/** What the `actions` commands print. */
import { visible } from "../../../base/mod.ts";
import type { ActionKind, Remediation } from "../../../contracts/mod.ts";
import type { Context } from "../context.ts";
import type { Result } from "../result.ts";
import { EXIT } from "../run.ts";
import { pad, paint, type Screen, wrapIndented } from "../terminal/mod.ts";
import { applyLimit, MORE_ROWS } from "./limited-list.ts";
import { fields, section, suggestions, type ViewOptions } from "./parts.ts";
import { tableLines } from "./table.ts";
import { formatMinute } from "./times.ts";

const HASH_SHOWN = 16;

export function actionResult(context: Context, action: Remediation): Result {
  return { value: action, view: () => actionNote(action, context.view) };
}

/** What one step did to an action. */
export function stepResult(context: Context, action: Remediation): Result {
  const result = { value: action, view: () => stepLines(action, context.view) };
  if (action.state !== "failed") return result;
  // The view already shows the failure, so only JSON output needs it repeated on stderr.
  return { ...result, exit: EXIT.failed, errors: context.json ? [`${action.id} failed: ${action.result}`] : [] };
}

export function actionListResult(context: Context, fetched: Remediation[], limit: number | undefined): Result {
  const { rows: actions, truncated } = applyLimit(fetched, limit);
  function hint(): string | false {
    if (truncated) return MORE_ROWS;
    return (
      actions.length === 0 && `No actions to list. See what can be proposed: ${context.command("actions", "kinds")}`
    );
  }
  return { value: { actions, truncated }, view: () => actionTable(actions, context.screen), hint };
}

function stateText({ state, unfinished }: Remediation): string {
  return unfinished ? `${state}, ${unfinished} unfinished` : state;
}

function nextCommands({ id, state, unfinished, plan_hash }: Remediation): string[][] {
  const verb = (name: string, ...flags: string[]): string[] => ["actions", name, id, ...flags];
  if (unfinished) return unfinished === "execute" ? [verb("execute"), verb("rollback")] : [verb("rollback")];
  if (state === "proposed") return [verb("approve", "--hash", plan_hash.slice(0, HASH_SHOWN)), verb("reject")];
  if (state === "approved") return [verb("execute")];
  return state === "executed" ? [verb("rollback")] : [];
}

/** A step may run over several lines, as a diff does. */
function bulletList(screen: Screen, items: string[], style?: "warning"): string[] {
  return items.flatMap((item) =>
    item.split("\n").flatMap((line, at) => wrapIndented(screen, at === 0 ? "  - " : "    ", visible(line), style)),
  );
}

function actionNote(action: Remediation, view: ViewOptions): string[] {
  const { screen, verbose } = view;
  const { plan, approval } = action;
  const history = action.history.flatMap(({ time, step, actor, note }) => {
    const lead = `  ${paint(screen, "dim", formatMinute(time))}  ${pad(step.replace("_", " "), 16)}  `;
    return wrapIndented(screen, lead, visible(note ? `${actor}: ${note}` : actor));
  });
  const parameters = Object.entries(action.parameters).filter(([name]) => name !== "finding" && name !== "case");
  const expiry = action.state === "approved" && approval ? `, until ${formatMinute(approval.expires_at)} UTC` : "";
  return [
    ...wrapIndented(screen, `${action.id}  `, visible(plan.summary), "bold"),
    "",
    ...fields(screen, {
      State: stateText(action),
      Kind: `${action.kind} (${action.class.replaceAll("_", " ")})`,
      Target: action.target,
      With: parameters.map(([name, value]) => `${name}=${value}`).join("; "),
      Finding: action.finding ?? "",
      Case: action.case ?? "",
      Approved: approval ? `by ${approval.by}${expiry}` : "",
      Hash: action.plan_hash,
    }),
    ...section(screen, "Plan", bulletList(screen, plan.steps)),
    ...section(screen, "Rollback", bulletList(screen, plan.rollback)),
    ...section(screen, "Warnings", bulletList(screen, plan.warnings, "warning")),
    ...section(
      screen,
      "Detail",
      verbose
        ? JSON.stringify(plan.detail ?? null, null, 2)
            .split("\n")
            .map(visible)
        : [],
    ),
    ...section(screen, "History", history),
    ...suggestions(view, nextCommands(action)),
  ];
}

function stepLines(action: Remediation, view: ViewOptions): string[] {
  const { id, state, plan, approval, result } = action;
  const note =
    state === "approved" && approval ? `The approval lasts until ${formatMinute(approval.expires_at)} UTC` : result;
  return [
    ...wrapIndented(
      view.screen,
      `${id}  ${paint(view.screen, state === "failed" ? "error" : "bold", state)}  `,
      visible(plan.summary),
    ),
    ...(note?.split("\n") ?? []).flatMap((line) => wrapIndented(view.screen, "  ", visible(line))),
    ...suggestions(view, nextCommands(action)),
  ];
}

function actionTable(actions: Remediation[], screen: Screen): string[] {
  if (actions.length === 0) return [];
  const rows = actions.map((action) => [
    action.id,
    stateText(action),
    action.kind,
    formatMinute(action.created_at),
    action.proposed_by,
    action.target,
  ]);
  return tableLines(screen, ["ID", "STATE", "KIND", "PROPOSED", "BY", "TARGET"], rows);
}

export function kindLines(kinds: ActionKind[], screen: Screen): string[] {
  return kinds.flatMap(({ kind, class: actionClass, summary, parameters }, index) => [
    ...(index > 0 ? [""] : []),
    `${paint(screen, "bold", kind)}  ${paint(screen, "dim", actionClass.replaceAll("_", " "))}`,
    ...wrapIndented(screen, "  ", summary),
    ...Object.entries(parameters).flatMap(([name, description]) =>
      wrapIndented(screen, `    ${pad(name, 12)}  `, description),
    ),
  ]);
}
