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

const FILE_TESTED = "file tested";

export function noteFileTest(scope: Scope, argv: readonly string[]): void {
  if ((argv[0] === "test" || argv[0] === "[") && argv.some((arg) => /^-[efs]$/.test(arg)))
    scope.variables.set(FILE_TESTED, [""]);
}

/** Whether this branch may depend on a test of whether a file exists. What `[[` tests is not known. */
export function followsFileTest({ branchDepth, variables }: Scope): boolean {
  return branchDepth > 0 && (variables.has(FILE_TESTED) || variables.has(VARIABLES_CHECKED));
}
