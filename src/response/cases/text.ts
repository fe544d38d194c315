/** Checks and redacts what an analyst types. Text that is too long is rejected rather than cut, so nothing is lost. */

import { ProblemError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { CASE_LIMITS } from "../../contracts/mod.ts";

type Field = keyof typeof CASE_LIMITS.text;

export function badField(field: string, message: string): ProblemError {
  const safe = cleanText(message, 500);
  return new ProblemError("invalid_request", `Cannot use the ${field.replace("_", " ")}: ${safe}`, [
    { path: `/${field}`, message: safe },
  ]);
}

export function checkLength(field: Field, typed: string): string {
  const [text, max] = [typed.trim(), CASE_LIMITS.text[field]];
  if (text === "") throw badField(field, "it is empty");
  if (text.length > max) throw badField(field, `it has ${text.length} characters, and the maximum is ${max}`);
  return text;
}

export function cleanMultiline(field: Field, typed: string): string {
  return cleanText(checkLength(field, typed).replace(/\r\n?/g, "\n"), CASE_LIMITS.text[field]);
}

export function cleanLine(field: Field, typed: string): string {
  return cleanMultiline(field, typed).replace(/\s+/g, " ");
}

/** A name becomes part of an entity's ID, which may hold no hidden character. */
export function cleanName(field: "owner" | "team" | "assignee" | "source", typed: string): string {
  const name = cleanLine(field, typed);
  if (/\p{C}/u.test(name)) throw badField(field, "it holds a control or invisible character");
  return name;
}

export function cleanActor(actor: string): string {
  return cleanText(actor, CASE_LIMITS.text.owner);
}
