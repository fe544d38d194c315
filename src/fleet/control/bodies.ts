import type { Static, TObject } from "@sinclair/typebox";
import { Errors } from "@sinclair/typebox/errors";
import { Clean, Clone } from "@sinclair/typebox/value";
import { badParameter, objectOf, ProblemError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Speaker } from "./context.ts";

/** A copy of the body with only the fields that the schema names, so that nothing else can be stored. */
export function known<Schema extends TObject>(schema: Schema, body: unknown): Static<Schema> {
  const fault = Errors(schema, objectOf(body)).First();
  if (!fault) return Clean(schema, Clone(body)) as Static<Schema>;
  const words: unknown[] = fault.schema.anyOf?.map((member: TObject) => member.const) ?? [];
  const message = words.length > 0 && words.every(Boolean) ? `Expected one of ${words.join(", ")}` : fault.message;
  throw badParameter(storedText(fault.path, 100), message);
}

/** A body that names a runner. A labelled token may leave the name out, and may give no other. */
export function spoken<Schema extends TObject>(schema: Schema, body: unknown, speaker?: Speaker): Static<Schema> {
  const sent = objectOf(body);
  const runner = sent.runner ?? speaker?.name;
  if (runner === undefined) throw badParameter("/runner", "Expected the machine's name, since the token has no label");
  const checked = known(schema, { ...sent, runner });
  if (speaker && runner !== speaker.name) throw notYours(speaker, "/runner");
  return checked;
}

/** Names every place, so that the sender can leave out just those. */
export function notYours({ name }: Speaker, ...paths: string[]): ProblemError {
  const message = `This is another machine's, and the token speaks only for ${name}`;
  const faults = paths.map((path) => ({ path, message }));
  return new ProblemError("wrong_token", `${paths[0] ?? ""}: ${message}`, faults);
}

/** Redacted before it is cut, since a mask may be longer than what it hides. */
export function storedText(text: string, length: number): string {
  return redact(text).replaceAll("\0", "").slice(0, length).toWellFormed();
}
