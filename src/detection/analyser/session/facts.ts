/** What the session has been shown. The same command can be harmless or harmful, depending on such a fact. */
import { deleteEntry, type Fact, getEntry, type Memory, pushBounded } from "./memory.ts";

const MAX_FACTS = 64;

/** `key` says what the fact is and what it is about, such as `unsaved ~/shop`. */
export function rememberFact(memory: Memory, key: string, fact: Fact): void {
  memory.facts ??= [];
  deleteEntry(memory.facts, key);
  pushBounded(memory.facts, [key, fact], MAX_FACTS);
}

export function findFact(memory: Memory, key: string): Fact | undefined {
  return memory.facts && getEntry(memory.facts, key);
}

export function forgetFact(memory: Memory, key: string): void {
  if (memory.facts) deleteEntry(memory.facts, key);
}
