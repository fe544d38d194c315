/** Notes that a script may have set or tested variables in a way that the analyser does not follow. */
import type { Scope } from "../state.ts";
import { isKnown } from "../value-taint.ts";

/** Kept among the shell's variables, under a name that no real one can have. */
export const VARIABLES_CHECKED = "variables checked";

export function markVariablesChecked(scope: Scope): void {
  scope.variables.set(VARIABLES_CHECKED, [""]);
}

/** Whether a command loads variables from a file, tests one, or makes an unset one an error. */
export function checksVariables(argv: readonly string[]): boolean {
  const program = argv[0];
  if (program === "set") return argv.some((arg) => /^-[a-z]*u|^nounset$/.test(arg));
  if (program === "eval" || program === "test" || program === "[") return !argv.every(isKnown);
  return program === "source" || program === ".";
}
