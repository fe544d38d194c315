/** Parsing the bodies of the coordinator's requests. */
import type { Static, TObject } from "@sinclair/typebox";
import { Clean, Clone } from "@sinclair/typebox/value";
import { badParameter, type Fields, ProblemError, requireObject } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { checkBody } from "../../base/validate/mod.ts";
import type { TokenScope } from "./context.ts";

/** Validates the body, and returns a copy with only the schema's fields, so that nothing else can be stored. */
export function parseBody<Schema extends TObject>(schema: Schema, body: unknown): Static<Schema> {
  return Clean(schema, Clone(checkBody(schema, body))) as Static<Schema>;
}

/** Fills in `runner` from the token's label if the body leaves it out. */
export function withDefaultRunner(body: unknown, scope?: TokenScope): Fields {
  const sent = requireObject(body);
  const runner = sent.runner ?? scope?.machine;
  if (runner === undefined) throw badParameter("/runner", "Expected the machine's name, since the token has no label");
  return { ...sent, runner };
}

/** Parses a body that names a runner. A labelled token may leave the name out, but may not give another name. */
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

/** The error lists every offending path, so that the sender can leave out just those records. */
export function wrongMachineError({ machine }: TokenScope, ...paths: string[]): ProblemError {
  const message = `This belongs to another machine, and the token may only act for ${machine}`;
  const errors = paths.map((path) => ({ path, message }));
  return new ProblemError("wrong_token", `${paths[0] ?? ""}: ${message}`, errors);
}

/** The text is redacted before it is cut, because a mask may be longer than the secret that it replaces. */
export function toStoredText(text: string, length: number): string {
  return redact(text).replaceAll("\0", "").slice(0, length).toWellFormed();
}
