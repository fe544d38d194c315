import { parseArgs } from "node:util";
import type { ArgDef, ArgsDef, CommandDef, Resolvable } from "citty";
import { didYouMean, UsageError } from "../../base/mod.ts";

export const GLOBAL_FLAGS = {
  json: { type: "boolean", description: "Print one JSON value and nothing else" },
  "data-dir": { type: "string", valueHint: "DIR", description: "The data folder (default: $XDG_DATA_HOME/secops)" },
  "db-path": { type: "string", valueHint: "FILE", description: "The store (default: secops.db in the data folder)" },
  verbose: { type: "boolean", description: "Say more" },
  help: { type: "boolean", alias: "h", description: "Show this help" },
  version: { type: "boolean", description: "Show the version" },
} as const satisfies ArgsDef;

/** A dash and a word. `-1`, `-` and `- a list item` are text. */
const FLAG = /^--?[A-Za-z][\w-]*(?:=|$)/;

/**
 * A command line, taken apart. citty's own parser lets an unknown flag pass and cannot see a flag that comes before
 * its subcommand, so it is given the line only after this has checked it and put it in order.
 */
export class CommandLine {
  command: CommandDef;
  /** The names of the subcommands that lead to `command`. */
  readonly path: string[];
  readonly flags = new Map<string, string | boolean>();
  readonly positionals: string[] = [];

  constructor(command: CommandDef, path: string[]) {
    this.command = command;
    this.path = [...path];
  }

  /** Which flags take a value depends on the command, so what follows a subcommand's name is tokenised afresh. */
  async read(words: string[]): Promise<void> {
    const flags = await flagsOf(this.command);
    let onlyText = false;
    for (const token of tokenise(words, flags)) {
      const word = words[token.index] ?? "";
      if (token.kind === "option-terminator") onlyText = true;
      else if (token.kind === "option") {
        const next = words[token.index + 1];
        this.#setFlag(word, token.inlineValue ? token.value : next?.startsWith("--") ? undefined : next, flags);
      } else if (await this.#namesCommand(word, onlyText)) {
        await this.#descend(word);
        return await this.read([...(onlyText ? ["--"] : []), ...words.slice(token.index + 1)]);
      } else this.positionals.push(word);
    }
  }

  /** The line in the one form that citty cannot misread. Throws if it has too few arguments or too many. */
  async forCitty(): Promise<string[]> {
    const expected = Object.entries(await argsOf(this.command)).filter(([, arg]) => arg.type === "positional");
    const missing = expected.filter(([, arg]) => arg.required !== false)[this.positionals.length];
    if (missing) throw new UsageError(`Missing ${missing[0].toUpperCase()}.`);
    const extra = this.positionals[expected.length];
    if (extra !== undefined && !expected.some(([, arg]) => isRepeated(arg))) {
      throw new UsageError(`Unexpected argument "${extra}".`);
    }
    return [...[...this.flags].map(([name, value]) => `--${name}=${value}`), "--", ...this.positionals];
  }

  /** A command that runs by itself may have others under it too. Then only its first word can name one. */
  async #namesCommand(word: string, onlyText: boolean): Promise<boolean> {
    const { subCommands, run } = this.command;
    if (!subCommands || !run) return subCommands !== undefined;
    return !onlyText && this.positionals.length === 0 && Object.hasOwn(await resolve(subCommands), word.toLowerCase());
  }

  async #descend(name: string): Promise<void> {
    const choices = await resolve(this.command.subCommands ?? {});
    const chosen = name.toLowerCase().replaceAll("_", "-");
    const next = Object.hasOwn(choices, chosen) ? choices[chosen] : undefined;
    if (next) {
      this.command = await resolve(next);
      this.path.push(chosen);
    } else if (chosen === "help") this.flags.set("help", true);
    else throw new UsageError(`Unknown command "${name}".${didYouMean(name, Object.keys(choices))}`);
  }

  #setFlag(word: string, value: string | undefined, flags: Flags): void {
    const typed = word.split("=")[0] ?? "";
    const found = flags.find(
      ([name, arg]) => `--${name}` === typed.replaceAll("_", "-") || ("alias" in arg && `-${arg.alias}` === typed),
    );
    if (!found) {
      const hint = didYouMean(
        typed.replace(/^-+/, "--"),
        flags.map(([name]) => `--${name}`),
      );
      throw new UsageError(`Unknown flag ${typed}.${hint}`);
    }
    const [name, arg] = found;
    if (arg.type === "boolean") {
      if (word !== typed) throw new UsageError(`--${name} takes no value.`);
      this.flags.set(name, true);
      return;
    }
    if (!value) throw new UsageError(`--${name} needs a value.`);
    const earlier = this.flags.get(name);
    this.flags.set(name, earlier && isRepeated(arg) ? `${earlier},${value}` : value);
  }
}

type Flags = [name: string, arg: ArgDef][];

async function flagsOf(command: CommandDef): Promise<Flags> {
  const all: ArgsDef = { ...(await argsOf(command)), ...GLOBAL_FLAGS };
  return Object.entries(all).filter(([, arg]) => arg.type !== "positional");
}

/** `parseArgs` would take text that starts with a dash for a group of short flags, so it is shown a stand-in. */
function tokenise(words: string[], flags: Flags): NonNullable<ReturnType<typeof parseArgs>["tokens"]> {
  const args = words.map((word) =>
    word === "--" || FLAG.test(word) ? word.replace(/^[^=]*/, (name) => name.replaceAll("_", "-")) : "text",
  );
  const types = flags.map(([name, arg]) => [name, { type: arg.type === "boolean" ? "boolean" : "string" }]);
  return parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true }).tokens;
}

/** An argument whose hint ends in `...` may be given several times. */
export function isRepeated(arg: ArgDef): boolean {
  return arg.valueHint?.endsWith("...") ?? false;
}

export function argsOf(command: CommandDef): Promise<ArgsDef> {
  return resolve(command.args ?? {});
}

export async function resolve<T>(value: Resolvable<T>): Promise<T> {
  return typeof value === "function" ? (value as () => T | Promise<T>)() : value;
}
