/** The command reference, from the same definitions as `--help`. */
import type { CommandDef } from "citty";
import { secops } from "../../cmd/secops.ts";
import { describeCommand, GLOBAL_FLAG_ROWS } from "../../src/interfaces/cli/mod.ts";
import { code, escapeText, table } from "./markdown.ts";

export function globalFlags(): string {
  return table(
    ["flag", "meaning"],
    GLOBAL_FLAG_ROWS.map(([label, text]) => [code(label), escapeText(text)]),
  );
}

/** A row for the command if it can be run, and for each command under it. `--help` has what each flag means. */
async function commandRows(command: CommandDef, path: string[]): Promise<string[][]> {
  const { description, usage, subCommands, flags } = await describeCommand(command, path);
  const row = [
    code(usage.replace("secops ", "")),
    escapeText(description),
    flags.map(([label]) => code(label)).join(" "),
  ];
  const below = await Promise.all(subCommands.map(([name, sub]) => commandRows(sub, [...path, name])));
  return [...(command.run ? [row] : []), ...below.flat()];
}

export async function commands(): Promise<string> {
  return table(["`secops …`", "what it does", "flags"], await commandRows(secops, []));
}
