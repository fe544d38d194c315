/** Reads the command line of the guard's hook, and compares two of them. */
import { findWord, SEVERITIES, type Severity, severityRank } from "../../../base/mod.ts";
import { flagValue, isSwitchedOn, parseArgs } from "../programs/args.ts";

/** Weakest first. */
const MODES = ["observe", "ask", "block"] as const;
const VALUE_FLAGS = "--agent --mode --severity --data-dir --event --db-path";
const SWITCHES = "--fail-closed --json";
const MAX_LENGTH = 8192;
const MENTION = /secops[\w.-]{0,40}[\\"']{0,2}\s+(?:--data-dir[= ]\S+\s+)?["']?guard\b|\bguard["']? ["']?--agent\b/;
const PROGRAM = /(?:^|[/\\])secops[\w.-]*$/;
const LAUNCHER = /(?:^|[/\\])(?:bunx?|node|npx|env|exec)(?:\.exe)?$|^(?:run|x)$|^--(?:no-env-file|config=.*|bun)$/;
/** A word with no operator, substitution, glob or comment in it. A plain variable, such as `$HOME`, may be there. */
const WORD = /(?:'[^']*'|"(?:[^"\\`$]|\\.|\$(?=\w)|\$\{\w+\})*"|\\.|\$(?=\w)|\$\{\w+\}|[^\s'"\\`$;&|<>(){}#*?])+/y;

/**
 * Turns any failure of the hook into a refusal. Gemini CLI, Qwen Code and Codex take status 2 for one only if something
 * was written to standard error, which a crash may not do.
 */
export const REFUSE_ON_FAILURE =
  "|| { echo 'Blocked by secops: the guard failed, and is set to fail closed' >&2; exit 2; }";
const BARE_REFUSAL = /^\|\|[ \t]*exit[ \t]+2$/;
/** Weakest first. */
const REFUSALS = [undefined, "silent", "explained"];

export interface GuardFlags {
  agent?: string;
  mode?: (typeof MODES)[number];
  severity?: Severity;
  failClosed: boolean;
  dataDir?: string;
  event?: string;
}

export interface GuardCommand {
  /** Its words, as far as they could be read. */
  argv: string[];
  /** The words that start secops. */
  program: string[];
  flags: GuardFlags;
  /** Set if the shell exits with status 2 when the guard fails. */
  refusal?: "silent" | "explained";
  /** Why it may not run the guard, or not deliver its answer. */
  problem?: string;
}

export function mentionsGuard(text: string): boolean {
  return MENTION.test(text);
}

function unquote(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/g,
    (_, single, double, escaped) => single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped,
  );
}

/** The words before the first piece of shell syntax, and the text from there on. */
function splitWords(line: string): { words: string[]; rest: string } {
  const words: string[] = [];
  let rest = line.trim();
  while (rest !== "" && line.length <= MAX_LENGTH) {
    WORD.lastIndex = 0;
    const word = WORD.exec(rest)?.[0];
    if (word === undefined) break;
    words.push(unquote(word));
    // Neither of these redirections touches the answer.
    rest = rest.slice(word.length).replace(/^[ \t]+(?:2>>? ?\/dev\/null(?:[ \t]+|$))?/, "");
  }
  return { words, rest };
}

export function parseGuardArgv(argv: readonly string[]): GuardCommand {
  const start = argv.findIndex((word, index) => index > 0 && (word === "guard" || word.startsWith("--data-dir")));
  const program = argv.slice(0, Math.max(start, 0));
  const args = parseArgs(argv.slice(program.length), VALUE_FLAGS);
  const [mode, severity] = [flagValue(args, "--mode"), flagValue(args, "--severity")];
  const flags: GuardFlags = {
    agent: flagValue(args, "--agent"),
    mode: findWord(mode ?? "", MODES),
    severity: findWord(severity ?? "", SEVERITIES),
    failClosed: isSwitchedOn(args, "--fail-closed"),
    dataDir: flagValue(args, "--data-dir"),
    event: flagValue(args, "--event"),
  };
  const names = args.flags.map(([name]) => name);
  const known = `${VALUE_FLAGS} ${SWITCHES}`.split(" ");
  const odd = names.find((name, index) => !known.includes(name) || names.indexOf(name) < index);
  const isWrapped = program.slice(0, -1).some((word) => !LAUNCHER.test(word)) || /^\w+=/.test(program[0] ?? "");
  const isSecops = PROGRAM.test(program.at(-1) ?? "") || flags.agent !== undefined;
  const command = { argv: [...argv], program, flags };
  if (isWrapped || !isSecops) return { ...command, problem: "its command does not start with secops" };
  if (args.operands.join(" ") !== "guard") return { ...command, problem: "its command is not the guard's hook" };
  if (odd) return { ...command, problem: `its command has an unknown or repeated flag, ${odd}` };
  if ((mode !== undefined && !flags.mode) || (severity !== undefined && !flags.severity))
    return { ...command, problem: "its command has an unknown mode or severity" };
  return command;
}

/** Undefined if the line has nothing to do with the guard. */
export function parseGuardCommand(line: string): GuardCommand | undefined {
  const { words, rest } = splitWords(line);
  if (!mentionsGuard(line) && !mentionsGuard(words.join(" "))) return undefined;
  const command = parseGuardArgv(words);
  if (rest === REFUSE_ON_FAILURE) return { ...command, refusal: "explained" };
  if (BARE_REFUSAL.test(rest)) return { ...command, refusal: "silent" };
  return rest === "" ? command : { ...command, problem: "its command has shell syntax that may lose its answer" };
}

/** A flag that is left out takes its value from the policy, which may be anything. So only the strictest replaces it. */
function isLowered(before: number | undefined, after: number | undefined, strictest: number): boolean {
  if (before === undefined) return after !== undefined && after < strictest;
  return after === undefined ? before > 0 : after < before;
}

/** How the second command guards less than the first, if it does. */
export function findWeakerCommand(before: GuardCommand, after: GuardCommand): string | undefined {
  const [old, fresh] = [before.flags, after.flags];
  const mode = ({ mode }: GuardFlags): number | undefined => mode && MODES.indexOf(mode);
  const reach = ({ severity }: GuardFlags): number | undefined => severity && 4 - severityRank(severity);
  if (after.problem) return after.problem;
  if (before.program.join("\n") !== after.program.join("\n")) return "it runs another program";
  if (isLowered(mode(old), mode(fresh), 2)) return "its mode is weaker";
  // HIGH is the default, so naming it or leaving it out changes nothing.
  if (isLowered(reach(old) ?? 1, reach(fresh) ?? 1, 4)) return "its severity is higher";
  if (old.failClosed && !fresh.failClosed) return "it no longer fails closed";
  if (REFUSALS.indexOf(after.refusal) < REFUSALS.indexOf(before.refusal)) return "it no longer fails closed";
  if (old.dataDir !== fresh.dataDir) return "it uses another data folder";
  if (old.event !== fresh.event) return "it is told of another event";
  return undefined;
}
