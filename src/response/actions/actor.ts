/** The name of whoever takes a step. */
import { UsageError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";

const MAX_NAME_LENGTH = 100;

export function cleanActorName(typed: string): string {
  if (typed.trim() === "") throw new UsageError("Cannot record an action without the actor's name");
  return cleanText(typed.trim(), MAX_NAME_LENGTH);
}

export function isSameActor(a: string, b: string): boolean {
  return a.normalize("NFKC").toLowerCase() === b.normalize("NFKC").toLowerCase();
}
