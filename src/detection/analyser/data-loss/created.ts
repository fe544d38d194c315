/** The tables, databases and resources that the session itself created. Removing one of those loses nothing. */
import { findFact, rememberFact } from "../session/facts.ts";
import { type Memory, shortHash } from "../session/memory.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import type { CallSite } from "../state.ts";
import { displayText, UNKNOWN } from "../value-taint.ts";

const FACT = "created resources";
const MAX_PER_CALL = 32;
const MAX_REMEMBERED = 96;

/** Names are kept as short hashes, all in one fact, so that a schema of many tables does not push out other facts. */
function hashName({ scope }: CallSite, name: string): string {
  return shortHash(displayText(scope.state, name).toLowerCase()).toString(36);
}

function createdInThisCall({ scope }: CallSite): string[] {
  return scope.state.watches.find(({ reader }) => reader === "created")?.subject?.split(" ") ?? [];
}

export function noteCreated(site: CallSite, name: string): void {
  if (name === "" || name === UNKNOWN) return;
  const subject = [...createdInThisCall(site), hashName(site, name)].slice(-MAX_PER_CALL).join(" ");
  const watch = site.scope.state.watches.find(({ reader }) => reader === "created");
  if (watch) watch.subject = subject;
  else watchOutput(site, { reader: "created", subject });
}

export function wasCreated(site: CallSite, name: string): boolean {
  const earlier = findFact(site.scope.state.memory, FACT)?.value.split(" ") ?? [];
  return name !== "" && [...earlier, ...createdInThisCall(site)].includes(hashName(site, name));
}

function rememberHashes(memory: Memory, added: readonly string[]): void {
  if (added.length === 0) return;
  const hashes = new Set([...(findFact(memory, FACT)?.value.split(" ") ?? []), ...added]);
  rememberFact(memory, FACT, { value: [...hashes].slice(-MAX_REMEMBERED).join(" "), via: [] });
}

/** For names that only an output gives. */
export function rememberCreated(memory: Memory, names: readonly string[]): void {
  rememberHashes(
    memory,
    names.map((name) => shortHash(name.toLowerCase()).toString(36)),
  );
}

export const readCreated: OutputReader = ({ memory, subject = "", output, outcome }) => {
  if (outcome !== "failed" && !/already ?(?:exists|owned)|database exists/i.test(output))
    rememberHashes(memory, subject.split(" "));
  return [];
};
