/** How operators queue and cancel commands. */

import { newId } from "../../base/ids/mod.ts";
import {
  badParameter,
  canonicalJson,
  type Fields,
  ProblemError,
  requireObject,
  type Statement,
  webSha256,
} from "../../base/mod.ts";
import { redactIdentifier } from "../../base/redact/mod.ts";
import {
  CONTROL_LIMITS,
  type Command,
  type CommandPayload,
  type NewCommand,
  NewCommandSchema,
} from "../../contracts/mod.ts";
import { fieldError, parseId, parseIdempotencyKey } from "../../ontology/mod.ts";
import { type CommandRow, findCommand, IS_OPEN, selectCommands, toCommand } from "./command-queries.ts";
import type { ControlContext } from "./context.ts";
import { readMachines } from "./machines.ts";
import { planOrphanTriage } from "./orphan-triage.ts";
import { parseBody, toStoredText } from "./request-bodies.ts";
import { parseFindingPrefix, resolveTriageTarget } from "./triage-target.ts";

const { openCommands, noteLength } = CONTROL_LIMITS;
const RUNNER_LIKE_FIELD = /^(?:runner|machine|host|target|asset|to$)/i;
const INSERT = `
  INSERT OR IGNORE INTO control_commands
    (workspace, queued_at, updated_at, state, id, kind, runner, finding, payload, queued_by, idempotency_key, request_hash)
  SELECT ?1, ?2, ?2, 'queued', ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10
  WHERE (SELECT count(*) < ${openCommands.all} AND total(runner IS ?5) < ${openCommands.each}
    FROM control_commands WHERE workspace = ?1 AND ${IS_OPEN})`;
const CANCEL = `
  UPDATE control_commands SET state = 'canceled', updated_at = ?2, lease = NULL, lease_expires_at = NULL, detail = ?4
  WHERE workspace = ?1 AND id = ?3 AND ${IS_OPEN}`;
const APPLIED_AT_ONCE = `
  UPDATE control_commands SET state = 'succeeded', detail = 'Applied on the server, because the machine is retired'
  WHERE workspace = ?1 AND id = ?2`;

export interface QueueResult {
  command: Command;
  /** The idempotency key was already used for this same command, so nothing was queued. */
  replayed: boolean;
}

function parseTriagePayload({ finding = "", status, disposition, note }: CommandPayload): CommandPayload {
  const prefix = parseFindingPrefix("/payload/finding", finding);
  const text = note && toStoredText(note, noteLength);
  if (text?.trim() === "") throw badParameter("/payload/note", "Expected some text");
  if (!status && !disposition && !text)
    throw badParameter("/payload", "A triage needs a status, a disposition or a note");
  return { finding: prefix, status, disposition, note: text };
}

function parsePackageId(typed = ""): string {
  const path = "/payload/package";
  if (!/^\s*pkg(?:ver)?:/i.test(typed)) throw badParameter(path, "Expected a package's ID, such as pkg:npm:left-pad");
  try {
    const { id, key } = parseId(typed);
    if (redactIdentifier(key) === key) return id;
    throw new ProblemError("invalid_id", "Not a valid ID: it holds a secret");
  } catch (error) {
    throw error instanceof ProblemError ? fieldError(error.code, path, error.message) : error;
  }
}

/** Unknown fields are normally dropped. But if a misnamed `runner` were, a command for one machine would go to any. */
function rejectMisnamedRunner(sent: Record<string, unknown>): void {
  const misnamed = Object.keys(sent).some((field) => field !== "runner" && RUNNER_LIKE_FIELD.test(field));
  if (misnamed && !sent.runner) throw badParameter("/runner", 'Expected the name of the machine in the field "runner"');
}

/** Prepares a command's body for validation. A payload that is null counts as empty. */
export function prepareCommandBody(sent: Fields): Fields {
  rejectMisnamedRunner(sent);
  return { ...sent, payload: requireObject(sent.payload ?? {}) };
}

/** The command in its normal form, with only the fields that its kind takes. */
function parseNewCommand(body: unknown): Required<NewCommand> {
  const { kind, runner = null, payload = {} } = parseBody(NewCommandSchema, prepareCommandBody(requireObject(body)));
  if (kind === "triage") return { kind, runner, payload: parseTriagePayload(payload) };
  return { kind, runner, payload: kind === "research_package" ? { package: parsePackageId(payload.package) } : {} };
}

function toReplay(row: CommandRow, hash: string): QueueResult {
  if (row.request_hash === hash) return { command: toCommand(row), replayed: true };
  throw fieldError("idempotency_key_reused", "Idempotency-Key", "It was already used for a different command");
}

/** Nothing waits for a retired machine: a triage of one of its findings is applied at once, and the rest is refused. */
async function planIfRetired(
  context: ControlContext,
  command: Pick<Command, "id" | "payload" | "queued_by">,
  runner: string,
): Promise<Statement[]> {
  const [machine] = await readMachines(context, [runner]);
  if (!machine?.retired_at) return [];
  const statements = command.payload.finding && (await planOrphanTriage(context, command, runner));
  if (!statements) throw fieldError("invalid_transition", "/runner", `${runner} is retired, and takes no commands`);
  return [...statements, { sql: APPLIED_AT_ONCE, params: [context.workspace, command.id] }];
}

export async function queueCommand(
  context: ControlContext,
  body: unknown,
  options: { actor: string; key?: string },
): Promise<QueueResult> {
  const { actor } = options;
  const key = parseIdempotencyKey(options.key);
  const request = parseNewCommand(body);
  const hash = await webSha256(canonicalJson(request));
  const findByKey = async (): Promise<CommandRow | undefined> =>
    key === null ? undefined : (await selectCommands(context, "workspace = ?1 AND idempotency_key = ?3", [key]))[0];
  const earlier = await findByKey();
  if (earlier) return toReplay(earlier, hash);

  const { kind, payload: requested } = request;
  const finding =
    requested.finding === undefined ? undefined : await resolveTriageTarget(context, requested.finding, request.runner);
  const runner = finding?.runner ?? request.runner;
  const payload = { ...requested, finding: finding?.id };
  const id = newId("command");
  const values = [id, kind, runner, finding?.id ?? null, JSON.stringify(payload), actor, key, hash];
  const atOnce = runner === null ? [] : await planIfRetired(context, { id, payload, queued_by: actor }, runner);
  await context.commit([{ sql: INSERT, params: [context.workspace, context.now(), ...values] }, ...atOnce], {
    actor,
    action: "command.queued",
    subject: id,
    detail: { kind, runner, ...payload },
  });
  const [row] = await selectCommands(context, "workspace = ?1 AND id = ?3", [id]);
  if (row) return { command: toCommand(row), replayed: false };
  // Nothing was inserted: either another request used the key in the meantime, or the queue is full.
  const winner = await findByKey();
  if (winner) return toReplay(winner, hash);
  throw new ProblemError(
    "invalid_transition",
    `The queue is full: it holds ${openCommands.each} commands for one runner and ${openCommands.all} in all. Cancel some`,
  );
}

/** Canceling a command that is already canceled succeeds and changes nothing. */
export async function cancelCommand(context: ControlContext, typed: string, actor: string): Promise<Command> {
  const { id, kind, runner } = await findCommand(context, typed);
  await context.commit([{ sql: CANCEL, params: [context.workspace, context.now(), id, `Canceled by ${actor}`] }], {
    actor,
    action: "command.canceled",
    subject: id,
    detail: { kind, runner },
  });
  const command = await findCommand(context, id);
  if (command.state === "canceled") return command;
  throw new ProblemError("invalid_transition", `${id} cannot be canceled: it has ended as ${command.state}`);
}
