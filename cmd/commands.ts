import { defineCommand } from "citty";
import { counted } from "../src/base/mod.ts";
import { COMMAND_KINDS, COMMAND_STATES, type Command, ONTOLOGY_LIMITS } from "../src/contracts/mod.ts";
import { defineTool, parseCount, parseWords, runTool } from "../src/interfaces/cli/mod.ts";
import { commandTable, fleetStatusLines } from "../src/interfaces/cli/views/control-views.ts";
import { checkRunnerName, coordinatorOf, printCommand, WHERE } from "./commands/open.ts";
import { queue } from "./commands/queue.ts";

const USUAL_LIMIT = 100;
const ID = { type: "positional", required: true, description: "The command's ID, or a unique start of it" } as const;

const list = defineTool({
  description: "List commands, the latest first",
  args: {
    state: { type: "string", valueHint: "STATES", description: `With commas between: ${COMMAND_STATES.join(", ")}` },
    kind: { type: "string", valueHint: "KINDS", description: `With commas between: ${COMMAND_KINDS.join(", ")}` },
    runner: { type: "string", valueHint: "NAME", description: "Addressed to this runner, or claimed by it" },
    finding: { type: "string", valueHint: "ID", description: "About this finding" },
    limit: { type: "string", valueHint: "N", description: `List at most this many (default: ${USUAL_LIMIT})` },
    ...WHERE,
  },
  async run(args, context) {
    const { runner, finding } = args;
    const state = parseWords(args.state, COMMAND_STATES, "state")?.join(",");
    const kind = parseWords(args.kind, COMMAND_KINDS, "kind of command")?.join(",");
    const wanted = parseCount(args.limit, "--limit") ?? USUAL_LIMIT;
    const coordinator = await coordinatorOf(context, args);
    const commands: Command[] = [];
    let cursor: string | null | undefined;
    while (cursor !== null && commands.length < wanted) {
      const limit = Math.min(wanted - commands.length, ONTOLOGY_LIMITS.page.max);
      const page = await coordinator.commands({ state, kind, runner, finding, limit, cursor });
      commands.push(...page.items);
      cursor = page.next_cursor;
    }
    if (context.json)
      context.out.json({ coordinator: coordinator.view.location, commands, truncated: Boolean(cursor) });
    else context.out.lines(commandTable(commands, coordinator.view));
    if (cursor) context.log.info("There are older ones. Raise --limit to see them.");
  },
});

const show = defineTool({
  description: "Show one command, and how it went",
  args: { id: ID, ...WHERE },
  async run(args, context) {
    const coordinator = await coordinatorOf(context, args);
    printCommand(context, coordinator, await coordinator.command(args.id));
  },
});

const cancel = defineTool({
  description: "Cancel a command that has not ended",
  args: { id: ID, ...WHERE },
  async run(args, context) {
    const coordinator = await coordinatorOf(context, args);
    printCommand(context, coordinator, await coordinator.cancelCommand(args.id));
  },
});

const status = defineTool({
  description: "Show how each runner fares, and which have gone silent",
  args: { runner: { type: "string", valueHint: "NAME", description: "Only this runner" }, ...WHERE },
  async run(args, context) {
    const { runner } = args;
    const coordinator = await coordinatorOf(context, args);
    let fleet = await coordinator.status({ runner });
    while (fleet.next_cursor !== null) {
      const page = await coordinator.status({ runner, cursor: fleet.next_cursor });
      fleet = { ...page, runners: [...fleet.runners, ...page.runners] };
    }
    if (context.json) context.out.json({ coordinator: coordinator.view.location, ...fleet });
    else context.out.lines(fleetStatusLines(fleet, coordinator.view));
  },
});

const rename = defineTool({
  description: "Give a machine's new name or label what its old one owns",
  args: {
    old: { type: "positional", required: true, description: "The name that it had" },
    new: { type: "positional", required: true, description: "The name that it has now" },
    ...WHERE,
  },
  async run(args, context) {
    checkRunnerName(args.old, "OLD");
    checkRunnerName(args.new, "NEW");
    const coordinator = await coordinatorOf(context, args);
    const { location: place } = coordinator.view;
    const renamed = await coordinator.renameRunner({ from: args.old, to: args.new });
    const moved = `${counted(renamed.entities, "entity", "entities")} and ${counted(renamed.commands, "open command")}`;
    if (context.json) context.out.json({ ...renamed, coordinator: place });
    else context.out.lines([`Renamed ${args.old} to ${args.new} at ${place}, with ${moved}.`]);
  },
});

export const commands = defineCommand({
  meta: { description: "Tell runners what to do, and see how they fare" },
  subCommands: { list, show, queue, cancel, status, rename },
});

if (import.meta.main) await runTool(commands, "commands");
