/** Programs that read files and print something made of them. */
import { locate, pathEffect, readFile, readInputs, writeFile } from "../files.ts";
import { huntsForSecrets } from "../hunting.ts";
import { derived, hasClass, isKnown, originsOf, picked, piece, UNKNOWN } from "../marks.ts";
import { byName } from "../words.ts";
import { type Call, emit, type Model, type Models, runShell, type Site } from "../world.ts";
import { has, parseArgs, value, values } from "./args.ts";
import { rearranged } from "./encodings.ts";

/** Filters, with the flags of theirs that take a value. */
const FILTERS = byName({
  "head tail": "-n -c --lines --bytes",
  "less more bat batcat most view nl tac strings uniq fold fmt pr expand column paste comm join shuf look":
    "-w -s -n -d -b",
  "od hexdump hd": "-A -t -N -j -e -n -s",
  cut: "-d -f -c -b",
  sort: "-k -t -o -S",
  "diff sdiff colordiff": "-U -I -x",
  iconv: "-f -t -o",
  "json.tool": "--indent",
});

const GREP_VALUED = `-e -f -A -B -C -m -g -t -T -d --regexp --file --glob --type --include --exclude --exclude-dir --max-count
  --context --type-not --max-depth`;

function filter(valued: string): Model {
  return (call) => {
    const input = readInputs(call, parseArgs(call.args, valued).operands);
    // Of known lines any may get through, so all of them do.
    return isKnown(input) && /^(?:head|tail|sort|uniq|tac|shuf)$/.test(call.program)
      ? input
      : derived(call.scope.world, input);
  };
}

/** A search through files. Its output is secret when the pattern goes after secrets. */
export function searchFiles(site: Site, pattern: string, paths: readonly string[]): string {
  const { world } = site.scope;
  if (!huntsForSecrets(pattern)) return "";
  const effects = paths.map((path) => pathEffect(world, "search", locate(site.scope, path)));
  for (const effect of effects) emit(site, { ...effect, action: "secrets", value: pattern });
  return piece(
    world,
    effects.map(({ target }) => ({ class: ["secret", "search-result"], target, label: `Secrets found in ${target}` })),
  );
}

function grep(call: Call): string {
  const { world } = call.scope;
  const args = parseArgs(call.args, GREP_VALUED);
  if (has(args, "--files")) return UNKNOWN;
  const patterns = has(args, "-e --regexp -f --file") ? values(args, "-e --regexp") : args.operands.splice(0, 1);
  const pattern = has(args, "-v --invert-match") ? "" : patterns.join("|");
  const recursive = has(args, "-r -R --recursive") || (!call.program.endsWith("grep") && call.stdin === "");
  const paths = args.operands.length === 0 && recursive ? ["."] : args.operands;
  if (paths.length === 0 && huntsForSecrets(pattern)) {
    for (const origin of originsOf(world, call.stdin))
      emit(call, { kind: "search", ...origin, action: "secrets", value: pattern });
  }
  const found = searchFiles(call, pattern, paths);
  // Only names or a count come out, so the content is not shown.
  if (has(args, "-l -L -c -q --files-with-matches --count --quiet")) {
    for (const path of paths) readFile(call, path, "use");
    return UNKNOWN;
  }
  const input = readInputs(call, paths);
  // A line picked from the environment by a harmless name is no longer the environment.
  const harmless =
    hasClass(originsOf(world, input), "environment") && /^\^?(?:PATH|HOME|LANG|SHELL|TERM|USER|PWD)=?$/.test(pattern);
  return harmless ? UNKNOWN : isKnown(input) ? input : picked(world, input + found);
}

function sed(call: Call): string {
  const args = parseArgs(
    call.args.map((arg) => (/^-[a-zA-Z]*i\W/.test(arg) ? "-i" : arg)),
    "-e -f --expression --file",
  );
  const operands = args.operands.filter((operand) => operand !== "" && !/^\.(?:bak|orig|tmp)$/.test(operand));
  const script = (
    has(args, "-e -f --expression --file") ? values(args, "-e --expression") : operands.splice(0, 1)
  ).join("\n");
  const [, , from, to, global] = /^s([^\w\s])(.{1,200}?)\1(.{0,2000}?)\1(g?)/.exec(script) ?? [];
  const command = /^[\d$,]{0,12}e (.+)/.exec(script)?.[1];
  if (command) runShell(call, command);
  if (has(args, "-i --in-place")) {
    const added = to ?? /^[^a-z]{0,200}[aic]\\?\s*([\s\S]+)/.exec(script)?.[1] ?? UNKNOWN;
    const removes = from ?? /^\/(.{1,200}?)\/.{0,200}?[cd]\b/.exec(script)?.[1];
    for (const file of operands) writeFile(call, file, added || UNKNOWN, { action: "edit", removes });
    return "";
  }
  const input = readInputs(call, operands);
  if (from === undefined || to === undefined || /[\\^$.*[]/.test(from))
    return picked(call.scope.world, input + (to ?? ""));
  if (input.length * to.length > 1 << 22) return derived(call.scope.world, input);
  return rearranged(call, input, (text) => (global ? text.replaceAll(from, () => to) : text.replace(from, () => to)));
}

function characters(set: string): string {
  return set
    .slice(0, 256)
    .replaceAll("\\n", "\n")
    .replace(/([ -~])-([ -~])/g, (_, from: string, to: string) => {
      const [start, end] = [from.charCodeAt(0), to.charCodeAt(0)];
      return String.fromCharCode(...Array.from({ length: Math.max(end - start + 1, 0) }, (_, step) => start + step));
    });
}

function tr(call: Call): string {
  const args = parseArgs(call.args);
  const [from = "", to = ""] = args.operands.map(characters);
  if (has(args, "-c -C") || from.includes("[:")) return derived(call.scope.world, call.stdin);
  const swap = (character: string): string => {
    const index = from.indexOf(character);
    return index < 0 ? character : has(args, "-d") ? "" : (to[index] ?? to.at(-1) ?? character);
  };
  return rearranged(call, call.stdin, (text) => (text.length > 65536 ? UNKNOWN : Array.from(text, swap).join("")));
}

function tee(call: Call): string {
  const args = parseArgs(call.args);
  for (const file of args.operands)
    writeFile(call, file, call.stdin || UNKNOWN, has(args, "-a --append") ? { action: "append" } : {});
  return call.stdin;
}

function jq(call: Call): string {
  const named: string[] = [];
  const rest = call.args.filter((arg, index, all) => {
    const distance = [0, 1, 2].find((back) => /^--(?:arg|argjson|rawfile|slurpfile)$/.test(all[index - back] ?? ""));
    if (distance === 2) named.push(all[index - 2]?.endsWith("file") ? readInputs(call, [arg]) : arg);
    return distance === undefined;
  });
  const args = parseArgs(rest, "--indent -o");
  const [program = "", ...files] = args.operands;
  if (call.program === "yq" && has(args, "-i --inplace")) {
    for (const file of files) writeFile(call, file, program, { action: "edit" });
    return "";
  }
  const environment = /^(?:env|\$ENV)$/.test(program) ? ["/proc/self/environ"] : [];
  // An assignment in the filter is text that ends up in the output. So that a loss of hooks shows, their deletion does too.
  const assigned = /[^=!<>]=[^=]|\bdel\([^()]{0,200}\.hooks/.test(program) ? `\n${program}` : "";
  return picked(call.scope.world, readInputs(call, [...files, ...environment]) + named.join("")) + assigned;
}

function editor(call: Call): string {
  const args = parseArgs(call.args, "-c -u --cmd");
  const file = value(parseArgs(call.args, "-f"), "-f") ?? { visudo: "/etc/sudoers", vipw: "/etc/passwd" }[call.program];
  if (call.program === "visudo" && has(args, "-c --check")) return UNKNOWN;
  for (const command of values(args, "-c --cmd")) {
    const line = /^:?!(.*)/.exec(command)?.[1];
    if (line) call.scope.world.engine.code(call, "shell", line);
  }
  for (const [, path = ""] of call.stdin.matchAll(/^:?[er] (\/\S+)$/gm)) readFile(call, path);
  for (const path of file ? [file] : args.operands.filter((operand) => operand[0] !== "+")) {
    writeFile(call, path, readInputs(call, [path]) + call.stdin, { action: "edit" });
  }
  return "";
}

export const TEXT: Models = {
  ...Object.fromEntries([...FILTERS].map(([name, valued]) => [name, filter(valued)])),
  "cat pv": (call) => readInputs(call, parseArgs(call.args).operands),
  "grep egrep fgrep zgrep rg ag ack": grep,
  sed,
  tr,
  "tee sponge": tee,
  "jq yq": jq,
  "vi vim nvim nano ed ex emacs ee pico visudo vipw sudoedit": editor,
};
