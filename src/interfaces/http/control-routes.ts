import { Type } from "@sinclair/typebox";
import { count, text } from "../../base/schema/mod.ts";
import {
  AcknowledgementSchema,
  AcknowledgeNoticesSchema,
  ClaimRequestSchema,
  ClaimSchema,
  COMMAND_KINDS,
  COMMAND_STATES,
  CONTROL_LIMITS,
  CommandSchema,
  CommandsPageSchema,
  ControlStatusSchema,
  HeartbeatSchema,
  NewCommandSchema,
  NoticesAcknowledgedSchema,
  PAGE,
  RenamedSchema,
  RenameSchema,
  RenewalSchema,
  ReportSchema,
  RetiredSchema,
  RetireSchema,
  SnapshotSchema,
} from "../../contracts/mod.ts";
import { type Control, prepareCommandBody, withDefaultRunner } from "../../fleet/control/mod.ts";
import type { Ontology } from "../../ontology/mod.ts";
import { ontologyRoutes } from "./ontology-routes.ts";
import { defineRoute, getTokenScope, type Route } from "./route.ts";

export const CONTROL_PATH = "/api/v1/control";
const COMMANDS = `${CONTROL_PATH}/commands`;
const READ = { method: "GET", role: "read" } as const;
const BRIDGE = { method: "POST", role: "bridge" } as const;
const OPERATOR = { method: "POST", role: "operator" } as const;
const ONE = { id: "A command's ID, or a unique prefix of it", response: CommandSchema };
const LEASED = { ...BRIDGE, id: "A command's ID", response: CommandSchema, errors: [409] };
const { statusRunners } = CONTROL_LIMITS;

/**
 * The routes that the core and the edge both serve: the coordinator's, and the ontology's with token scopes applied.
 */
export function sharedRoutes(ontology: Ontology, control: Control): Route[] {
  return [...ontologyRoutes(ontology, control), ...controlRoutes(control)];
}

function controlRoutes(control: Control): Route[] {
  return [...runnerRoutes(control), ...operatorRoutes(control)];
}

function runnerRoutes(control: Control): Route[] {
  return [
    defineRoute({
      ...BRIDGE,
      name: "heartbeat",
      summary: "Report a runner's status, to show that it is still running",
      path: `${CONTROL_PATH}/heartbeats`,
      body: HeartbeatSchema,
      prepareBody: (body, call) => withDefaultRunner(body, getTokenScope(call)),
      response: AcknowledgementSchema,
      async handle(call) {
        const acknowledgement = await control.heartbeat(call.body, getTokenScope(call));
        if (acknowledgement.commands_waiting !== undefined) call.subject = acknowledgement.runner;
        return acknowledgement;
      },
    }),
    defineRoute({
      ...BRIDGE,
      name: "snapshot",
      summary: "Record the summary of a runner's cycle",
      path: `${CONTROL_PATH}/snapshots`,
      body: SnapshotSchema,
      prepareBody: (body, call) => withDefaultRunner(body, getTokenScope(call)),
      response: AcknowledgementSchema,
      handle: (call) => control.snapshot(call.body, getTokenScope(call)),
    }),
    defineRoute({
      ...BRIDGE,
      name: "claimCommand",
      summary: "Claim the oldest command queued for this runner, and get a time-limited lease on it",
      path: `${COMMANDS}/claim`,
      body: ClaimRequestSchema,
      prepareBody: (body, call) => withDefaultRunner(body, getTokenScope(call)),
      response: ClaimSchema,
      async handle(call) {
        const claim = await control.claimCommand(call.body, getTokenScope(call));
        call.subject = claim.command?.id ?? "";
        return claim;
      },
    }),
    defineRoute({
      ...LEASED,
      name: "renewCommand",
      summary: "Extend the lease on a claimed command before it expires",
      path: `${COMMANDS}/{id}/renew`,
      body: RenewalSchema,
      handle: (call) => control.renewCommand(call.id, call.body, getTokenScope(call)),
    }),
    defineRoute({
      ...LEASED,
      name: "reportCommand",
      summary: "Report the result of a claimed command. The runner must still hold its lease",
      path: `${COMMANDS}/{id}/report`,
      body: ReportSchema,
      handle: (call) => control.reportCommand(call.id, call.body, getTokenScope(call)),
    }),
  ];
}

function operatorRoutes(control: Control): Route[] {
  return [
    defineRoute({
      ...READ,
      name: "status",
      summary:
        "Get each runner's status, the runners that have stopped reporting, and the number of commands in each state",
      path: `${CONTROL_PATH}/status`,
      query: Type.Object({
        runner: text("Only this runner", 64),
        limit: count("The maximum number of runners", { default: statusRunners, max: statusRunners }),
        cursor: PAGE.cursor,
      }),
      response: ControlStatusSchema,
      handle: ({ query }) => control.status(query),
    }),
    defineRoute({
      ...READ,
      name: "commands",
      summary: "List commands, newest first",
      path: COMMANDS,
      query: Type.Object({
        state: text(`Comma-separated: ${COMMAND_STATES.join(", ")}`),
        kind: text(`Comma-separated: ${COMMAND_KINDS.join(", ")}`),
        runner: text("Only commands addressed to this runner or claimed by it", 64),
        finding: text("Only commands about this finding, given by its ID or a prefix of it", 64),
        ...PAGE,
      }),
      response: CommandsPageSchema,
      handle: ({ query }) => control.commands(query),
    }),
    defineRoute({
      ...READ,
      ...ONE,
      name: "command",
      summary: "Get one command and its result",
      path: `${COMMANDS}/{id}`,
      handle: ({ id }) => control.command(id),
    }),
    defineRoute({
      ...OPERATOR,
      name: "queueCommand",
      summary: "Queue a command for one runner, or for any",
      path: COMMANDS,
      headers: {
        request: {
          "Idempotency-Key":
            "Reusing a key returns the first command if the request is the same, and is an error if not",
        },
        response: { "Idempotent-Replayed": "true if the key was already used, so nothing was queued" },
      },
      body: NewCommandSchema,
      prepareBody: prepareCommandBody,
      response: CommandSchema,
      errors: [404, 409],
      async handle(call) {
        const key = call.request.headers.get("idempotency-key") ?? undefined;
        const { command, replayed } = await control.queueCommand(call.body, { actor: call.caller.actor, key });
        if (replayed) call.headers["idempotent-replayed"] = "true";
        call.subject = command.id;
        return command;
      },
    }),
    defineRoute({
      ...OPERATOR,
      ...ONE,
      name: "cancelCommand",
      summary: "Cancel a command that is queued or running",
      path: `${COMMANDS}/{id}/cancel`,
      errors: [409],
      handle: ({ id, caller }) => control.cancelCommand(id, caller),
    }),
    defineRoute({
      ...OPERATOR,
      name: "renameRunner",
      summary: "Move a machine's asset, findings and open commands to its new name",
      path: `${CONTROL_PATH}/renames`,
      body: RenameSchema,
      response: RenamedSchema,
      errors: [404],
      async handle(call) {
        const renamed = await control.renameRunner(call.body, call.caller);
        call.subject = `${renamed.from} ${renamed.to}`;
        return renamed;
      },
    }),
    defineRoute({
      ...OPERATOR,
      name: "retireRunner",
      summary: "Retire a machine until it reports again. Its findings stay listed",
      path: `${CONTROL_PATH}/retirements`,
      body: RetireSchema,
      response: RetiredSchema,
      errors: [404],
      async handle(call) {
        const retired = await control.retireRunner(call.body, call.caller);
        call.subject = retired.runner;
        return retired;
      },
    }),
    defineRoute({
      ...OPERATOR,
      name: "acknowledgeNotices",
      summary: "Acknowledge a machine's audit alarm, reinstall and refusal, until it has a new one",
      path: `${CONTROL_PATH}/acknowledgements`,
      body: AcknowledgeNoticesSchema,
      response: NoticesAcknowledgedSchema,
      errors: [404],
      async handle(call) {
        const acknowledged = await control.acknowledgeNotices(call.body, call.caller);
        call.subject = [acknowledged.runner, ...acknowledged.notices].join(" ");
        return acknowledged;
      },
    }),
  ];
}
