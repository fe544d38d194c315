import { UsageError } from "../../src/base/mod.ts";
import {
  COMMAND_KINDS,
  type CommandKind,
  type CommandPayload,
  DISPOSITIONS,
  STATUSES,
} from "../../src/contracts/mod.ts";
import { defineTool, parseWord } from "../../src/interfaces/cli/mod.ts";
import { checkRunnerName, coordinatorOf, printCommand, WHERE } from "./open.ts";

/** The flags that a kind takes. It needs the first. */
const FLAGS: Partial<Record<CommandKind, (keyof CommandPayload)[]>> = {
  triage: ["finding", "status", "disposition", "note"],
  research_package: ["package"],
};

function checkFlags(kind: CommandKind, payload: CommandPayload): void {
  const [needed, ...others] = FLAGS[kind] ?? [];
  const given = (Object.keys(payload) as (keyof CommandPayload)[]).filter((name) => payload[name] !== undefined);
  const stray = given.find((name) => name !== needed && !others.includes(name));
  if (stray) throw new UsageError(`${kind} takes no --${stray}.`);
  if (needed && !given.includes(needed)) throw new UsageError(`${kind} needs --${needed} ID.`);
  if (others.length > 0 && given.length === 1) {
    throw new UsageError(`${kind} needs at least one of ${others.map((name) => `--${name}`).join(", ")}.`);
  }
}

export const queue = defineTool({
  description: "Queue a command for one runner, or for any",
  args: {
    kind: { type: "positional", required: true, description: COMMAND_KINDS.join(", ") },
    runner: {
      type: "string",
      valueHint: "NAME",
      description: "The runner that must do it (default: any; for triage, the one that has the finding)",
    },
    finding: { type: "string", valueHint: "ID", description: "For triage: the finding, or a unique start of its ID" },
    status: { type: "string", valueHint: "STATUS", description: `For triage: ${STATUSES.join(", ")}` },
    disposition: { type: "string", valueHint: "DISPOSITION", description: `For triage: ${DISPOSITIONS.join(", ")}` },
    note: { type: "string", valueHint: "TEXT", description: "For triage: a note to add" },
    package: { type: "string", valueHint: "ID", description: "For research_package: such as pkg:npm:left-pad" },
    key: { type: "string", valueHint: "KEY", description: "Queue it only once, however often this is run with KEY" },
    ...WHERE,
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
    checkFlags(kind, payload);
    if (runner !== undefined) checkRunnerName(runner, "--runner");
    const coordinator = await coordinatorOf(context, args);
    const command = await coordinator.queueCommand({ kind, runner, payload }, { key });
    printCommand(context, coordinator, command);
    // It is only advice, and an operator may have no read token.
    const known = runner && (await coordinator.status({ runner }).catch(() => undefined));
    if (known && known.runners.length === 0) context.log.warn(`No runner named ${runner} has reported here yet.`);
  },
});
