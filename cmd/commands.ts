import { defineCommand } from "citty";
import { listCommands, queueCommand, readFleetStatus } from "../src/app/runner-commands.ts";
import { COMMAND_KINDS, COMMAND_STATES, DISPOSITIONS, STATUSES } from "../src/contracts/mod.ts";
import { checkPayloadFlags, checkRunnerName } from "../src/interfaces/cli/command-flags.ts";
import { COORDINATOR_ARGS, openCoordinator } from "../src/interfaces/cli/coordinator.ts";
import { defineTool, parseCount, parseWord, parseWords, runTool } from "../src/interfaces/cli/mod.ts";
import {
  acknowledgedResult,
  commandListResult,
  commandResult,
  fleetStatusResult,
  queuedResult,
  renamedResult,
  retiredResult,
} from "../src/interfaces/cli/views/command-results.ts";

const DEFAULT_LIMIT = 100;
const ID = { type: "positional", required: true, description: "The command's ID, or a unique prefix of it" } as const;
const MACHINE_NAME = { type: "positional", required: true, description: "The machine's name" } as const;

const list = defineTool({
  description: "List commands, newest first",
  args: {
    state: { type: "string", valueHint: "STATES", description: `Comma-separated: ${COMMAND_STATES.join(", ")}` },
    kind: { type: "string", valueHint: "KINDS", description: `Comma-separated: ${COMMAND_KINDS.join(", ")}` },
    runner: {
      type: "string",
      valueHint: "NAME",
      description: "Only commands addressed to this runner or claimed by it",
    },
    finding: { type: "string", valueHint: "ID", description: "Only commands about this finding" },
    limit: { type: "string", valueHint: "N", description: `List at most this many (default: ${DEFAULT_LIMIT})` },
    ...COORDINATOR_ARGS,
  },
  async run(args, context) {
    const query = {
      state: parseWords(args.state, COMMAND_STATES, "state")?.join(","),
      kind: parseWords(args.kind, COMMAND_KINDS, "kind of command")?.join(","),
      runner: args.runner,
      finding: args.finding,
      limit: parseCount(args.limit, "--limit") ?? DEFAULT_LIMIT,
    };
    const { coordinator, view } = await openCoordinator(context, args);
    return commandListResult(await listCommands(coordinator, query), view);
  },
});

const show = defineTool({
  description: "Show one command and its result",
  args: { id: ID, ...COORDINATOR_ARGS },
  async run(args, context) {
    const { coordinator, view } = await openCoordinator(context, args);
    return commandResult(await coordinator.command(args.id), view);
  },
});

const queue = defineTool({
  description: "Queue a command for one runner, or for any",
  args: {
    kind: { type: "positional", required: true, description: COMMAND_KINDS.join(", ") },
    runner: {
      type: "string",
      valueHint: "NAME",
      description: "The runner that must do it (default: any; for triage, the one that has the finding)",
    },
    finding: { type: "string", valueHint: "ID", description: "For triage: the finding's ID, or a unique prefix of it" },
    status: { type: "string", valueHint: "STATUS", description: `For triage: ${STATUSES.join(", ")}` },
    disposition: { type: "string", valueHint: "DISPOSITION", description: `For triage: ${DISPOSITIONS.join(", ")}` },
    note: { type: "string", valueHint: "TEXT", description: "For triage: a note to add" },
    package: {
      type: "string",
      valueHint: "ID",
      description: "For research_package: the package, such as pkg:npm:left-pad",
    },
    key: {
      type: "string",
      valueHint: "KEY",
      description: "An idempotency key: running this again with the same key does not queue a second command",
    },
    ...COORDINATOR_ARGS,
  },
  async run(args, context) {
    const { runner, finding, status, disposition, note, key } = args;
    const kind = parseWord(args.kind, COMMAND_KINDS, "kind of command");
    const payload = {
      finding,
      status: status === undefined ? undefined : parseWord(status, STATUSES, "status"),
      disposition: disposition === undefined ? undefined : parseWord(disposition, DISPOSITIONS, "disposition"),
      note,
      package: args.package,
    };
    checkPayloadFlags(kind, payload);
    if (runner !== undefined) checkRunnerName(runner, "--runner");
    const { coordinator, view } = await openCoordinator(context, args);
    return queuedResult(await queueCommand(coordinator, { kind, runner, payload }, { key }), view);
  },
});

const cancel = defineTool({
  description: "Cancel a command that is queued or running",
  args: { id: ID, ...COORDINATOR_ARGS },
  async run(args, context) {
    const { coordinator, view } = await openCoordinator(context, args);
    return commandResult(await coordinator.cancelCommand(args.id), view);
  },
});

const status = defineTool({
  description: "Show the status of each runner, and which have stopped reporting",
  args: { runner: { type: "string", valueHint: "NAME", description: "Only this runner" }, ...COORDINATOR_ARGS },
  async run(args, context) {
    const { coordinator, view } = await openCoordinator(context, args);
    return fleetStatusResult(await readFleetStatus(coordinator, args.runner), view);
  },
});

const rename = defineTool({
  description: "Move a machine's asset, findings and open commands to its new name or token label",
  args: {
    old: { type: "positional", required: true, description: "The machine's old name" },
    new: { type: "positional", required: true, description: "The machine's new name" },
    ...COORDINATOR_ARGS,
  },
  async run(args, context) {
    checkRunnerName(args.old, "OLD");
    checkRunnerName(args.new, "NEW");
    const { coordinator, view } = await openCoordinator(context, args);
    return renamedResult(await coordinator.renameRunner({ from: args.old, to: args.new }), view);
  },
});

const retire = defineTool({
  description: "Retire a machine until it reports again. Its findings stay listed",
  args: { name: MACHINE_NAME, ...COORDINATOR_ARGS },
  async run(args, context) {
    checkRunnerName(args.name, "NAME");
    const { coordinator, view } = await openCoordinator(context, args);
    return retiredResult(await coordinator.retireRunner({ runner: args.name }), view);
  },
});

const acknowledge = defineTool({
  description: "Acknowledge a machine's audit alarm, reinstall and refusal, until it has a new one",
  args: {
    name: MACHINE_NAME,
    reason: { type: "string", required: true, valueHint: "TEXT", description: "Why they need no more attention" },
    ...COORDINATOR_ARGS,
  },
  async run(args, context) {
    checkRunnerName(args.name, "NAME");
    const { coordinator, view } = await openCoordinator(context, args);
    return acknowledgedResult(await coordinator.acknowledgeNotices({ runner: args.name, reason: args.reason }), view);
  },
});

export const commands = defineCommand({
  meta: { description: "Send commands to runners, and see their status" },
  subCommands: { list, show, queue, cancel, status, rename, retire, acknowledge },
});

if (import.meta.main) await runTool(commands, "commands");
