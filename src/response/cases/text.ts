/** What an analyst types, made fit to store. Text that is too long is refused rather than cut, so nothing is lost. */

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

export function bounded(field: Field, typed: string): string {
  const [text, most] = [typed.trim(), CASE_LIMITS.text[field]];
  if (text === "") throw badField(field, "it is empty");
  if (text.length > most) throw badField(field, `it has ${text.length} characters, and the most is ${most}`);
  return text;
}

export function textOf(field: Field, typed: string): string {
  return cleanText(bounded(field, typed).replace(/\r\n?/g, "\n"), CASE_LIMITS.text[field]);
}

export function lineOf(field: Field, typed: string): string {
  return textOf(field, typed).replace(/\s+/g, " ");
}

/** A name becomes part of an entity's ID, which may hold no hidden character. */
export function nameOf(field: "owner" | "team" | "assignee" | "source", typed: string): string {
  const name = lineOf(field, typed);
  if (/\p{C}/u.test(name)) throw badField(field, "it holds a control or invisible character");
  return name;
}

export function actorOf(actor: string): string {
  return cleanText(actor, CASE_LIMITS.text.owner);
}
