/** What `guard allow`, `guard allowances` and `guard revoke` print. All of a call's text is the agent's. */
import type { AllowanceSummary } from "../../../app/guard-allowances.ts";
import { visible } from "../../../base/mod.ts";
import type { AllowanceRequest } from "../../../guard/allowances/mod.ts";
import type { Result } from "../result.ts";
import { clip, paint, remainingWidth, type Screen, wrapIndented } from "../terminal/mod.ts";
import { fields, section } from "./parts.ts";
import { formatTimestamp } from "./times.ts";

function termOf({ once, until }: AllowanceSummary): string {
  return `${once ? "once, before" : "until"} ${formatTimestamp(until)}`;
}

/** The reasons come last, next to the question, where a long call cannot push them off the screen. */
export function blockedActLines(request: AllowanceRequest, screen: Screen): string[] {
  const { runtime, tool, folder, time, summary, reasons, cautions } = request;
  const indented = (texts: string[], style?: "warning"): string[] =>
    texts.flatMap((text) => [...wrapIndented(screen, "  ", visible(text), style)]);
  return [
    ...fields(screen, { Agent: runtime, Tool: tool, Folder: folder, Blocked: formatTimestamp(time) }),
    ...section(screen, "The call", indented([summary])),
    ...section(screen, "Why it was blocked", indented(reasons)),
    ...section(screen, "Take care", indented(cautions, "warning")),
    "",
  ];
}

export function grantedResult(allowance: AllowanceSummary): Result {
  return {
    value: allowance,
    view: () => [`Allowed ${termOf(allowance)}. Tell the agent to make the same call again.`],
  };
}

export function allowancesResult(allowances: AllowanceSummary[], screen: Screen): Result {
  const linesOf = (allowance: AllowanceSummary): string[] => [
    `${paint(screen, "bold", allowance.code)}  ${termOf(allowance)}  ${visible(`${allowance.runtime}  ${allowance.folder}`)}`,
    `  ${clip(visible(allowance.summary), remainingWidth(screen, "  "))}`,
  ];
  const hint = (): string | false => allowances.length === 0 && "No allowance is in force.";
  return { value: { allowances }, view: () => allowances.flatMap(linesOf), hint };
}

export function revokedResult(revoked: AllowanceSummary[]): Result {
  const hint = (): string | false => revoked.length === 0 && "No allowance is in force.";
  return { value: { revoked }, view: () => revoked.map(({ code }) => `Revoked ${code}.`), hint };
}
