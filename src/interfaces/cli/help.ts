import type { ArgDef, CommandDef } from "citty";
import { type CommandLine, GLOBAL_FLAGS, isRepeated, resolve, resolveArgs } from "./command-line.ts";
import { paint, type Screen, wrapIndented } from "./terminal/mod.ts";

type Row = [label: string, description: string];

/** What `--help` and the manual say of a command. */
export interface CommandDescription {
  description: string;
  /** The command's name and its arguments, without flags. */
  usage: string;
  subCommands: [name: string, command: CommandDef][];
  positionals: Row[];
  flags: Row[];
}

export const GLOBAL_FLAG_ROWS = Object.entries(GLOBAL_FLAGS).map(flagRow);

export async function describeCommand(command: CommandDef, path: string[]): Promise<CommandDescription> {
  const args = Object.entries(await resolveArgs(command));
  const positionals = args.filter(([, arg]) => arg.type === "positional");
  const subCommands = Object.entries(await resolve(command.subCommands ?? {}));
  const placeholders = subCommands.length > 0 && !command.run ? ["COMMAND"] : positionals.map(placeholder);
  return {
    description: await readDescription(command),
    usage: ["secops", ...path, ...placeholders].join(" "),
    subCommands: await Promise.all(subCommands.map(async ([name, sub]) => [name, await resolve(sub)])),
    positionals: positionals.map(([name, arg]) => [name.toUpperCase(), arg.description ?? ""]),
    flags: args.filter(([, arg]) => arg.type !== "positional").map(flagRow),
  };
}

/** The help for a command, from its citty definition. */
export async function helpText({ command, path }: CommandLine, screen: Screen): Promise<string[]> {
  const { description, usage, subCommands, positionals, flags } = await describeCommand(command, path);
  const tables: Record<string, Row[]> = {
    Commands: await Promise.all(
      subCommands.map(async ([name, sub]): Promise<Row> => [name, await readDescription(sub)]),
    ),
    Arguments: positionals,
    Flags: flags,
    "Global flags": GLOBAL_FLAG_ROWS,
  };
  const width = Math.max(...Object.values(tables).flatMap((rows) => rows.map(([label]) => label.length)));
  const lines = [...wrapIndented(screen, "", description), "", `${paint(screen, "bold", "Usage")}  ${usage} [FLAGS]`];
  for (const [title, rows] of Object.entries(tables)) {
    if (rows.length > 0) lines.push("", paint(screen, "bold", title));
    for (const [label, text] of rows)
      lines.push(...wrapIndented(screen, `  ${paint(screen, "command", label.padEnd(width))}  `, text));
  }
  return lines;
}

async function readDescription(command: CommandDef): Promise<string> {
  return (await resolve(command.meta ?? {})).description ?? "";
}

function placeholder([name, arg]: [string, ArgDef]): string {
  const word = name.toUpperCase() + (isRepeated(arg) ? "..." : "");
  return arg.required === false ? `[${word}]` : word;
}

function flagRow([name, arg]: [string, ArgDef]): Row {
  const short = "alias" in arg ? `, -${arg.alias}` : "";
  return [`--${name}${short}${arg.valueHint ? ` ${arg.valueHint}` : ""}`, arg.description ?? ""];
}
