import type { ArgDef, CommandDef } from "citty";
import { type CommandLine, GLOBAL_FLAGS, isRepeated, resolve, resolveArgs } from "./command-line.ts";
import { paint, type Screen, wrapIndented } from "./terminal/mod.ts";

type Row = [label: string, description: string];

/** The help for a command, from its citty definition. */
export async function helpText({ command, path }: CommandLine, screen: Screen): Promise<string[]> {
  const args = Object.entries(await resolveArgs(command));
  const positionals = args.filter(([, arg]) => arg.type === "positional");
  const subCommands = Object.entries(await resolve(command.subCommands ?? {}));
  const tables: Record<string, Row[]> = {
    Commands: await Promise.all(
      subCommands.map(async ([name, sub]): Promise<Row> => [name, await readDescription(await resolve(sub))]),
    ),
    Arguments: positionals.map(([name, arg]) => [name.toUpperCase(), arg.description ?? ""]),
    Flags: args.filter(([, arg]) => arg.type !== "positional").map(flagRow),
    "Global flags": Object.entries(GLOBAL_FLAGS).map(flagRow),
  };
  const usage = [
    "secops",
    ...path,
    ...(subCommands.length > 0 && !command.run ? ["COMMAND"] : positionals.map(placeholder)),
    "[FLAGS]",
  ];
  const width = Math.max(...Object.values(tables).flatMap((rows) => rows.map(([label]) => label.length)));
  const lines = [
    ...wrapIndented(screen, "", await readDescription(command)),
    "",
    `${paint(screen, "bold", "Usage")}  ${usage.join(" ")}`,
  ];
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
