/** Every command with its arguments and flags, read from `--help`. No wording is recorded. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Facts, type Lines } from "./facts.ts";
import { Machine } from "./machine.ts";
import { fromSource } from "./release.ts";

/** `  --limit N  …` or `  --help, -h  …`. A single space leads to the value's placeholder. */
const FLAG_ROW = /^ {2}(--[\w-]+)(?:, (-\w))?( \S)?/gm;

function section(help: string, heading: string): string {
  return new RegExp(`^${heading}:?\\n((?: .*\\n)+)`, "im").exec(help)?.[1] ?? "";
}

function subcommandsOf(help: string): string[] {
  return section(help, "Commands").match(/(?<=^ {2})\S+/gm) ?? [];
}

/** `--limit=` takes a value, `--rule=,` takes a list, `--watch` takes none, and `--help/-h` has a short alias. */
function flagsOf(help: string): string[] {
  return [...help.matchAll(FLAG_ROW)].flatMap(({ 1: name, 2: alias, 3: value, index }) => {
    const isList = /^ {2}\S+ \S+\.\.\./.test(help.slice(index));
    return [`${name}${value ? "=" : ""}`, ...(isList ? [`${name}=,`] : []), ...(alias ? [`${name}/${alias}`] : [])];
  });
}

/** Arguments go by position, since their names are only wording. `2...` may be repeated. */
function linesOf(help: string): Lines {
  const subcommands = subcommandsOf(help);
  const usage = /^Usage\b.*$/im.exec(help)?.[0].match(/(?<= )\[?[A-Z][A-Z_-]*(?:\.\.\.)?\]?/g) ?? [];
  const names = usage.filter((name) => name !== "[FLAGS]" && !(name === "COMMAND" && subcommands.length > 0));
  const global = flagsOf(section(help, "Global flags"));
  return {
    ...(subcommands.length > 0 && { subcommands }),
    arguments: names.flatMap((name, index) => [index + 1, ...(name.includes("...") ? [`${index + 1}...`] : [])]),
    "it requires": names.flatMap((name, index) => (name.startsWith("[") ? [] : [index + 1])),
    flags: flagsOf(help).filter((flag) => !global.includes(flag)),
  };
}

export async function observeCommands(machine: Machine): Promise<Facts> {
  const facts = new Facts();
  const { checkout } = machine.release;
  async function visit(path: string[]): Promise<string[]> {
    const help = await machine.output([...path, "--help"]);
    facts.add(["secops", ...path].join(" "), linesOf(help));
    if (path.length === 0) facts.add("secops", { "global flags": flagsOf(section(help, "Global flags")) });
    const subcommands = subcommandsOf(help);
    for (const name of subcommands) await visit([...path, name]);
    return subcommands;
  }
  for (const tool of await visit([])) {
    if (!existsSync(join(checkout, "cmd", `${tool}.ts`))) continue;
    const { stdout } = await new Machine(fromSource(checkout, tool), machine.root).run(["--help"]);
    if (stdout) facts.add(`cmd/${tool}.ts`, linesOf(stdout));
  }
  return facts;
}
