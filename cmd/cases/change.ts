import type { Case } from "../../src/contracts/mod.ts";
import type { Context } from "../../src/interfaces/cli/mod.ts";
import { caseChangeLines } from "../../src/interfaces/cli/views/case-views.ts";
import { readCase, resolveCaseId } from "../../src/response/cases/mod.ts";

export const CASE = {
  type: "positional",
  required: true,
  description: "A case's ID, or a unique start of it",
} as const;

/** Prints the case, or else the lines, and projects it. */
export async function finish(context: Context, held: Case, lines: string[]): Promise<void> {
  if (context.json) context.out.json(held);
  else context.out.lines(lines);
  await context.afterChange();
}

/** Makes a change to the case that was typed, and says what it did. */
export function change(context: Context, typed: string, work: (id: string) => Case): Promise<void> {
  const { store } = context;
  const [known, held] = store.write(() => {
    const id = resolveCaseId(store, typed);
    return [readCase(store, id).history.length, work(id)] as const;
  });
  return finish(context, held, caseChangeLines(held, known));
}
