import { parseArgs } from "node:util";
import type { ArgDef, ArgsDef, CommandDef, Resolvable } from "citty";
import { didYouMean, UsageError } from "../../base/mod.ts";

export const GLOBAL_FLAGS = {
  json: { type: "boolean", description: "Print the result as one JSON value, and nothing else on stdout" },
  "data-dir": { type: "string", valueHint: "DIR", description: "The data folder (default: $XDG_DATA_HOME/secops)" },
  "db-path": { type: "string", valueHint: "FILE", description: "The store (default: secops.db in the data folder)" },
  verbose: { type: "boolean", description: "Show more detail" },
  help: { type: "boolean", alias: "h", description: "Show this help" },
  version: { type: "boolean", description: "Show the version" },
} as const satisfies ArgsDef;

/** A flag is one or two dashes and a word. `-1`, `-` and `- a list item` are ordinary arguments. */
const FLAG_PATTERN = /^(--?[A-Za-z][\w-]*)(?:=(.*))?$/s;

/**
 * A parsed command line. citty's own parser ignores unknown flags and does not see a flag that comes before its
 * subcommand, so this class checks the line and puts it in order before citty gets it.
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

  /** Which flags take a value depends on the command, so the words after a subcommand are tokenised again. */
  async parse(typed: string[]): Promise<void> {
    const flags = await listFlags(this.command);
    const words = fillOptionalValues(typed, flags);
    let afterTerminator = false;
    for (const token of tokenise(words, flags)) {
      const word = words[token.index] ?? "";
      if (token.kind === "option-terminator") afterTerminator = true;
      else if (token.kind === "option") this.#setFlag(word, words[token.index + 1], flags);
      else if (await this.#isSubcommand(word, afterTerminator)) {
        await this.#enterSubcommand(word);
        return await this.parse([...(afterTerminator ? ["--"] : []), ...words.slice(token.index + 1)]);
      } else this.positionals.push(word);
    }
  }

  /** The line in a canonical form that citty cannot misread. Throws if there are too few or too many arguments. */
  async toCittyArgs(): Promise<string[]> {
    const args = Object.entries(await resolveArgs(this.command));
    const expected = args.filter(([, arg]) => arg.type === "positional");
    const missing = expected.filter(([, arg]) => arg.required !== false)[this.positionals.length];
    if (missing) throw new UsageError(`Missing ${missing[0].toUpperCase()}.`);
    const unset = args.find(([name, arg]) => arg.type !== "positional" && arg.required && !this.flags.has(name));
    if (unset) throw new UsageError(`Missing --${unset[0]}.`);
    const extra = this.positionals[expected.length];
    if (extra !== undefined && !expected.some(([, arg]) => isRepeated(arg))) {
      throw new UsageError(`Unexpected argument "${extra}".`);
    }
    return [...[...this.flags].map(([name, value]) => `--${name}=${value}`), "--", ...this.positionals];
  }

  /** Some commands, such as `guard`, can be run and also have subcommands. Only their first argument can name one. */
  async #isSubcommand(word: string, afterTerminator: boolean): Promise<boolean> {
    const { subCommands, run } = this.command;
    if (!subCommands || !run) return subCommands !== undefined;
    return (
      !afterTerminator && this.positionals.length === 0 && Object.hasOwn(await resolve(subCommands), word.toLowerCase())
    );
  }

  async #enterSubcommand(name: string): Promise<void> {
    const choices = await resolve(this.command.subCommands ?? {});
    const chosen = name.toLowerCase().replaceAll("_", "-");
    const next = Object.hasOwn(choices, chosen) ? choices[chosen] : undefined;
    if (next) {
      this.command = await resolve(next);
      this.path.push(chosen);
    } else if (chosen === "help") this.flags.set("help", true);
    else throw new UsageError(`Unknown command "${name}".${didYouMean(name, Object.keys(choices))}`);
  }

  #setFlag(word: string, nextWord: string | undefined, flags: Flags): void {
    const [, typed = "", inlineValue] = FLAG_PATTERN.exec(word) ?? [];
    const found = findFlag(typed, flags);
    if (!found) {
      const hint = didYouMean(
        typed.replace(/^-+/, "--"),
        flags.map(([name]) => `--${name}`),
      );
      throw new UsageError(`Unknown flag ${typed}.${hint}`);
    }
    const [name, arg] = found;
    if (arg.type === "boolean") {
      if (inlineValue !== undefined) throw new UsageError(`--${name} takes no value.`);
      this.flags.set(name, true);
      return;
    }
    // `parseArgs` would take even another flag as the value, where the user has more likely forgotten it.
    const value = inlineValue ?? (nextWord?.startsWith("--") ? undefined : nextWord);
    if (!value) throw new UsageError(`--${name} needs a value.`);
    const earlier = this.flags.get(name);
    this.flags.set(name, earlier && isRepeated(arg) ? `${earlier},${value}` : value);
  }
}

type Flags = [name: string, arg: ArgDef][];

async function listFlags(command: CommandDef): Promise<Flags> {
  const all: ArgsDef = { ...(await resolveArgs(command)), ...GLOBAL_FLAGS };
  return Object.entries(all).filter(([, arg]) => arg.type !== "positional");
}

/** Finds a flag by its long name, in which `_` may stand for `-`, or by its short alias. */
function findFlag(typed: string, flags: Flags): Flags[number] | undefined {
  return flags.find(
    ([name, arg]) => `--${name}` === typed.replaceAll("_", "-") || ("alias" in arg && `-${arg.alias}` === typed),
  );
}

/** A flag whose hint is in brackets may be given without a value, which is then `any`. */
function fillOptionalValues(words: string[], flags: Flags): string[] {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return words.map((word, index) => {
    const isBare = index < end && (words[index + 1] ?? "--").startsWith("--");
    return isBare && findFlag(word, flags)?.[1].valueHint?.startsWith("[") ? `${word}=any` : word;
  });
}

/**
 * Tells flags, their values and arguments apart. `parseArgs` would read any text that starts with a dash as a group of
 * short flags, so it is given placeholders, with every flag in its long form. A token's `index` leads to the real word.
 */
function tokenise(words: string[], flags: Flags): NonNullable<ReturnType<typeof parseArgs>["tokens"]> {
  const args = words.map((word) => {
    const [, typed, inlineValue] = FLAG_PATTERN.exec(word) ?? [];
    if (typed === undefined) return word === "--" ? word : "text";
    return `--${findFlag(typed, flags)?.[0] ?? "unknown"}${inlineValue === undefined ? "" : "=text"}`;
  });
  const types = flags.map(([name, arg]) => [name, { type: arg.type === "boolean" ? "boolean" : "string" }]);
  return parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true }).tokens;
}

/** An argument whose hint ends in `...` may be given several times. */
export function isRepeated(arg: ArgDef): boolean {
  return arg.valueHint?.endsWith("...") ?? false;
}

export function resolveArgs(command: CommandDef): Promise<ArgsDef> {
  return resolve(command.args ?? {});
}

/** citty lets most parts of a command be a value, a promise, or a function that returns either. */
export async function resolve<T>(value: Resolvable<T>): Promise<T> {
  return typeof value === "function" ? (value as () => T | Promise<T>)() : value;
}
