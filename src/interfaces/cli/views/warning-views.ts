import { visible } from "../../../base/mod.ts";
import type { DetailedWarning } from "../../../contracts/mod.ts";
import { adviseOn, describeWarning } from "../../../warnings/mod.ts";
import type { Result } from "../result.ts";
import { paint, wrapIndented } from "../terminal/mod.ts";
import type { ViewOptions } from "./parts.ts";

export function warningsResult(warnings: DetailedWarning[], { screen, command }: ViewOptions): Result {
  return {
    value: { warnings },
    view: () =>
      warnings.flatMap((warning, index) => [
        ...(index > 0 ? [""] : []),
        `${paint(screen, "warning", warning.code)} since ${warning.since}`,
        ...wrapIndented(screen, "  ", visible(describeWarning(warning))),
        `  ${visible(adviseOn(warning.code, command))}`,
      ]),
    hint: () => warnings.length === 0 && "No warning stands.",
  };
}

/** One line for stderr. */
export function warningLine(warning: DetailedWarning, command: ViewOptions["command"]): string {
  return `${describeWarning(warning)} ${adviseOn(warning.code, command)}`;
}
