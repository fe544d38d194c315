import { counted, visible } from "../../../base/mod.ts";
import type { LiveRun } from "../../../scan/mod.ts";
import { wrapIndented } from "../terminal/mod.ts";
import { section, type ViewOptions } from "./parts.ts";

const TYPES_SHOWN = 5;

/** The agents and the calls that a scan says nothing about. */
export function coverageSection(run: LiveRun, { screen }: ViewOptions): string[] {
  const gaps = [
    ...run.unwatched.map(({ agent, path, reason }) => `${agent}, installed in ${path}: ${reason}`),
    ...run.unanalysed_calls.map(
      ({ language, count }) => `${counted(count, "call")} in ${language}: that language is not analysed`,
    ),
  ];
  return section(
    screen,
    "Not covered",
    gaps.flatMap((gap) => wrapIndented(screen, "  ", visible(gap))),
  );
}

/** Records that are new to us and seem to be bookkeeping. Those that seem to hold a call are among the skips. */
export function unknownTypesNote(run: LiveRun, { screen, verbose }: ViewOptions): string[] {
  const names = run.unknown_records
    .filter(({ holds_call }) => !holds_call)
    .map(({ type, count }) => `${type} (${count})`);
  if (names.length === 0) return [];
  const shown =
    verbose || names.length <= TYPES_SHOWN
      ? names
      : [...names.slice(0, TYPES_SHOWN), counted(names.length - TYPES_SHOWN, "other")];
  return wrapIndented(
    screen,
    "",
    visible(`Passed over unknown record types that show no tool call: ${shown.join(", ")}.`),
    "dim",
  );
}
