import type { Static, TObject } from "@sinclair/typebox";
import { Clean, Clone } from "@sinclair/typebox/value";
import { badParameter, type Fields, ProblemError, requireObject } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { checkBody } from "../../base/validate/mod.ts";
import type { TokenScope } from "./context.ts";

/** A copy of the body with only the fields that the schema names, so that nothing else can be stored. */
export function parseBody<Schema extends TObject>(schema: Schema, body: unknown): Static<Schema> {
  return Clean(schema, Clone(checkBody(schema, body))) as Static<Schema>;
}

/** The body with its runner, which a labelled token may leave out. */
export function withDefaultRunner(body: unknown, scope?: TokenScope): Fields {
  const sent = requireObject(body);
  const runner = sent.runner ?? scope?.machine;
  if (runner === undefined) throw badParameter("/runner", "Expected the machine's name, since the token has no label");
  return { ...sent, runner };
}

/** A body that names a runner. A labelled token may leave the name out, and may give no other. */
export function parseRunnerBody<Schema extends TObject>(
  schema: Schema,
  body: unknown,
  scope?: TokenScope,
): Static<Schema> {
  const sent = withDefaultRunner(body, scope);
  const checked = parseBody(schema, sent);
  if (scope && sent.runner !== scope.machine) throw wrongMachineError(scope, "/runner");
  return checked;
}

/** Names every place, so that the sender can leave out just those. */
export function wrongMachineError({ machine }: TokenScope, ...paths: string[]): ProblemError {
  const message = `This is another machine's, and the token speaks only for ${machine}`;
  const errors = paths.map((path) => ({ path, message }));
  return new ProblemError("wrong_token", `${paths[0] ?? ""}: ${message}`, errors);
}

/** Redacted before it is cut, since a mask may be longer than what it hides. */
export function toStoredText(text: string, length: number): string {
  return redact(text).replaceAll("\0", "").slice(0, length).toWellFormed();
}
