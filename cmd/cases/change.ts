import type { Case } from "../../src/contracts/mod.ts";
import { keepUp } from "../../src/projection/mod.ts";
import { readCase, resolveCaseId } from "../../src/research/mod.ts";
import { caseChangeLines } from "../../src/terminal/mod.ts";
import type { Context } from "../cli/mod.ts";

export const CASE = {
  type: "positional",
  required: true,
  description: "A case's ID, or a unique start of it",
} as const;

/** Prints the case, or else the lines, and projects it. */
export async function finish({ store, config, log, out, json }: Context, held: Case, lines: string[]): Promise<void> {
  if (json) out.json(held);
  else out.lines(lines);
  await keepUp(store, config, { warn: (message) => log.warn(message) });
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
