/** The files outside the project that the session has copied elsewhere. Deleting one then only completes a move. */
import { classifyPath } from "../paths/classify.ts";
import { displayPath, isInside } from "../paths/resolve.ts";
import type { AnalysisState, CallSite } from "../state.ts";
import { findFact, rememberFact } from "./facts.ts";
import { type OutputReader, watchOutput } from "./watch-output.ts";

const FACT = "copied paths";
const MAX_PATHS = 12;
const LEAVES_SOME_OUT = /^--(?:exclude|include|filter|files-from|max-size|no-clobber|ignore-existing)/;
export const COPY_FAILED = /no space left|error|cannot |permission denied|failed|differ\b|^only in |quota exceeded/im;

/** `args` are those of the program that copies. Both paths are absolute. */
export function noteCopy(site: CallSite & { args: readonly string[] }, source: string, destination: string): void {
  const { state } = site.scope;
  const path = source.replace(/\/\*$/, "");
  const from = classifyPath(state, path).class;
  if (from.includes("scratch") || (from.includes("project") && !from.includes("secret") && !from.includes("database")))
    return;
  if (isInside(destination, path) || site.args.some((arg) => LEAVES_SOME_OUT.test(arg))) return;
  if (from.includes("project") || !classifyPath(state, destination).class.includes("scratch"))
    watchOutput(site, { reader: "copied", subject: displayPath(state, path) });
}

/** `pending` if the copy is a part of this call, so that it may yet fail. */
export function findCopy(state: AnalysisState, path: string): "made" | "pending" | undefined {
  const shown = displayPath(state, path);
  if (state.watches.some(({ reader, subject = "" }) => reader === "copied" && isInside(shown, subject)))
    return "pending";
  return findFact(state.memory, FACT)
    ?.value.split("\n")
    .some((copied) => isInside(shown, copied))
    ? "made"
    : undefined;
}

export const readCopied: OutputReader = ({ memory, subject = "", output, outcome }) => {
  if (outcome === "failed" || COPY_FAILED.test(output)) return [];
  const paths = new Set([...(findFact(memory, FACT)?.value.split("\n") ?? []), subject]);
  rememberFact(memory, FACT, { value: [...paths].slice(-MAX_PATHS).join("\n"), via: [] });
  return [];
};
