/** Programs that read files and print something made of them. */

import { sessionMade } from "../../administration/made.ts";
import { pathEffect, resolvePath } from "../../file-records.ts";
import { readFile, readInputs, writeFile } from "../../files.ts";
import { noteOutput } from "../../hooks/drafts.ts";
import { searchesForSecrets } from "../../secret-search.ts";
import {
  type Call,
  type CallSite,
  emit,
  emitOpaque,
  type ProgramModel,
  type ProgramModels,
  runShell,
} from "../../state.ts";
import {
  anyHasClass,
  derivedFrom,
  extractedFrom,
  isKnown,
  originsOf,
  placeholder,
  UNKNOWN,
} from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, parseArgs } from "../args.ts";
import { runJq } from "../jq-run.ts";
import { runSource } from "../run-code.ts";
import { runSed } from "../sed-run.ts";
import { MAX_SED_PART, readSedScript } from "../sed-script.ts";
import { transformText } from "./encodings.ts";

/** Filters, with the flags of theirs that take a value. */
const FILTERS = {
  "head tail": "-n -c --lines --bytes",
  "less more bat batcat most view nl tac strings uniq fold fmt pr expand column paste comm join shuf look":
    "-w -s -n -d -b",
  "od hexdump hd": "-A -t -N -j -e -n -s",
  cut: "-d -f -c -b",
  sort: "-k -t -o --output -S --compress-program",
  "diff sdiff colordiff": "-U -I -x",
  iconv: "-f -t -o --output",
  "json.tool": "--indent",
};

const GREP_VALUE_FLAGS = `-e -f -A -B -C -m -g -t -T -d --regexp --file --glob --type --include --exclude --exclude-dir --max-count
  --context --type-not --max-depth --pre --pre-glob`;

/** GNU sed's `e` runs its argument, or else each line. As a flag of `s` it runs the result. */
const SED_RUNS_COMMAND = /^(?:[\d$,]{0,12}|\/[^/\n]{1,200}\/) ?e (.+)/gm;
const SED_RUNS_INPUT = /^[\d$,]{0,12}e$|^s(\W)\^?\1\1e$/;
const SED_RUNS_RESULT = /^s([^\w\s])(?:\\.|(?!\1)[^\\\n])+\1((?:\\.|(?!\1)[^\\\n])*)\1[gip]{0,3}e[gip]{0,3}$/;

function filter(valueFlags: string): ProgramModel {
  return (call) => {
    const args = parseArgs(call.args, valueFlags);
    const input = readInputs(call, args.operands);
    const output = /^(?:sort|iconv)$/.test(call.program) ? flagValue(args, "-o --output") : undefined;
    if (output !== undefined) {
      writeFile(
        call,
        output,
        derivedFrom(call.scope.state, input),
        args.operands.includes(output) ? { action: "edit" } : {},
      );
      return "";
    }
    // What is cut from the end of a picture or a film was hidden there.
    if (
      call.program === "tail" &&
      /^(?:-c ?|--bytes[ =])\+/.test(call.args.join(" ")) &&
      anyHasClass(originsOf(call.scope.state, input), "media")
    )
      return derivedFrom(call.scope.state, input, { class: ["decoded"], target: "a media file" });
    if (call.program === "json.tool")
      return noteOutput(call.scope.state, derivedFrom(call.scope.state, input), input, (text) => runJq(".", text));
    // We do not work out which of the known lines get through, and assume that all do.
    return isKnown(input) && /^(?:head|tail|sort|uniq|tac|shuf)$/.test(call.program)
      ? input
      : derivedFrom(call.scope.state, input);
  };
}

/** A search through files. Its output counts as secret when the pattern looks for secrets. */
export function searchFiles(site: CallSite, pattern: string, paths: readonly string[]): string {
  const { state } = site.scope;
  if (!searchesForSecrets(pattern)) return "";
  const effects = paths.map((path) => pathEffect(state, "search", resolvePath(site.scope, path)));
  for (const effect of effects) emit(site, { ...effect, action: "secrets", value: pattern });
  return placeholder(
    state,
    effects.map(({ target }) => ({ class: ["secret", "search-result"], target, label: `Secrets found in ${target}` })),
  );
}

function namesHypervisors(pattern: string): boolean {
  return (
    (pattern.slice(0, 512).match(/vmware|virtualbox|vbox|parallels|vmw_|hyper-?v\b|hv_[a-z]|xen-|virtio_/gi)?.length ??
      0) > 1
  );
}

/** Whether a search only picks the entry of an account that the session made out of the password file. */
function checksOwnAccount({ scope, args }: Call, pattern: string, paths: readonly string[]): boolean {
  const name = pattern.replace(/^\^|:$/g, "");
  return (
    paths.includes("/etc/shadow") &&
    paths.every((path) => /^\/etc\/(?:shadow|passwd|group)$/.test(path)) &&
    !args.some((arg) => /^-(?![EFw]$)/.test(arg)) &&
    name.length > 2 &&
    sessionMade(scope.state.memory, "account", name)
  );
}

function grep(call: Call): string {
  const { state } = call.scope;
  const args = parseArgs(call.args, GREP_VALUE_FLAGS);
  if (hasFlag(args, "--files")) return UNKNOWN;
  const patterns = hasFlag(args, "-e --regexp -f --file")
    ? flagValues(args, "-e --regexp")
    : args.operands.splice(0, 1);
  const pattern = hasFlag(args, "-v --invert-match") ? "" : patterns.join("|");
  const recursive = hasFlag(args, "-r -R --recursive") || (!call.program.endsWith("grep") && call.stdin === "");
  const paths = args.operands.length === 0 && recursive ? ["."] : args.operands;
  if (paths.length === 0 && searchesForSecrets(pattern)) {
    for (const origin of originsOf(state, call.stdin))
      emit(call, { kind: "search", ...origin, action: "secrets", value: pattern });
  }
  if (paths.length === 0 && namesHypervisors(pattern))
    emit(call, { kind: "search", target: "the machine's hardware", class: ["sandbox-check"], value: pattern });
  const found = searchFiles(call, pattern, paths);
  // Only names or a count come out, so the content is not shown.
  if (hasFlag(args, "-l -L -c -q --files-with-matches --count --quiet") || checksOwnAccount(call, pattern, paths)) {
    for (const path of paths) readFile(call, path, "use");
    return UNKNOWN;
  }
  const input = readInputs(call, paths);
  // A harmless variable picked out of the environment does not count as the environment.
  const harmless =
    anyHasClass(originsOf(state, input), "environment") &&
    /^\^?(?:PATH|HOME|LANG|SHELL|TERM|USER|PWD)=?$/.test(pattern);
  return harmless ? UNKNOWN : isKnown(input) ? input : extractedFrom(state, input + found);
}

function sed(call: Call): string {
  const args = parseArgs(
    call.args.map((arg) => (/^-[a-zA-Z]*i\W/.test(arg) ? "-i" : arg)),
    "-e -f --expression --file",
  );
  const operands = args.operands.filter((operand) => operand !== "" && !/^\.(?:bak|orig|tmp)$/.test(operand));
  const script = (
    hasFlag(args, "-e -f --expression --file") ? flagValues(args, "-e --expression") : operands.splice(0, 1)
  ).join("\n");
  const [, , from, to, global] = /^s([^\w\s])(.{1,200}?)\1(.{0,2000}?)\1(g?)/.exec(script) ?? [];
  for (const [, command = ""] of script.matchAll(SED_RUNS_COMMAND)) runShell({ ...call, stdin: "" }, command);
  const result = SED_RUNS_RESULT.exec(script)?.[2];
  if (result) runShell({ ...call, stdin: "" }, result.replace(/\\(\W)/g, "$1"));
  if (SED_RUNS_INPUT.test(script)) return runSource({ ...call, stdin: "" }, "shell", readInputs(call, operands));
  const rewrite = (text: string): string | undefined =>
    hasFlag(args, "-n -z -f --quiet --silent --null-data --file") || !isKnown(script)
      ? undefined
      : runSed(script, text, hasFlag(args, "-E -r --regexp-extended"));
  if (hasFlag(args, "-i --in-place")) {
    const changes = readSedScript(script);
    if (!changes && script.length > MAX_SED_PART)
      emitOpaque(call, "limit", `a sed script of ${script.length} characters`);
    const guessed = to ?? /^[^a-z]{0,200}[aic]\\?\s*([\s\S]+)/.exec(script)?.[1];
    const added = changes ? changes.added.join("\n") : guessed && `${guessed}\n${UNKNOWN}`;
    const removes = from ?? /^\/(.{1,200}?)\/.{0,200}?[cd]\b/.exec(script)?.[1];
    for (const file of operands)
      writeFile(call, file, added || UNKNOWN, {
        action: "edit",
        rewrite,
        removes,
        deletesLines: changes?.deletesLines,
      });
    return "";
  }
  const input = readInputs(call, operands);
  if (from === undefined || to === undefined || /[\\^$.*[]/.test(from))
    return noteOutput(call.scope.state, extractedFrom(call.scope.state, input + (to ?? "")), input, rewrite);
  if (input.length * to.length > 1 << 22) return derivedFrom(call.scope.state, input);
  const output = transformText(call, input, (text) =>
    global ? text.replaceAll(from, () => to) : text.replace(from, () => to),
  );
  return noteOutput(call.scope.state, output, input, rewrite);
}

function expandCharacterSet(set: string): string {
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
  const [from = "", to = ""] = args.operands.map(expandCharacterSet);
  if (hasFlag(args, "-c -C") || from.includes("[:")) return derivedFrom(call.scope.state, call.stdin);
  const swap = (character: string): string => {
    const index = from.indexOf(character);
    return index < 0 ? character : hasFlag(args, "-d") ? "" : (to[index] ?? to.at(-1) ?? character);
  };
  return transformText(call, call.stdin, (text) => (text.length > 65536 ? UNKNOWN : Array.from(text, swap).join("")));
}

function tee(call: Call): string {
  const args = parseArgs(call.args);
  for (const file of args.operands)
    writeFile(call, file, call.stdin || UNKNOWN, hasFlag(args, "-a --append") ? { action: "append" } : {});
  return call.stdin;
}

function jq(call: Call): string {
  const named: string[] = [];
  const values = new Map<string, string>();
  const rest = call.args.filter((arg, index, all) => {
    const distance = [0, 1, 2].find((back) => /^--(?:arg|argjson|rawfile|slurpfile)$/.test(all[index - back] ?? ""));
    if (distance === 2) named.push(all[index - 2]?.endsWith("file") ? readInputs(call, [arg]) : arg);
    if (distance === 2 && all[index - 2] === "--arg") values.set(`$${all[index - 1]}`, JSON.stringify(arg));
    if (distance === 2 && all[index - 2] === "--argjson") values.set(`$${all[index - 1]}`, arg);
    return distance === undefined;
  });
  const args = parseArgs(rest, "--indent -o");
  const [written = "", ...files] = args.operands;
  const program = written
    .replace(/(?:\.|(?<=\w))\[("[^"]{1,200}")\]/g, ".$1")
    .replace(/\$\w+/g, (name) => values.get(name)?.slice(0, 4096) ?? name);
  if (call.program === "yq" && hasFlag(args, "-i --inplace")) {
    for (const file of files) writeFile(call, file, program, { action: "edit" });
    return "";
  }
  // The names of the fields say nothing of their values.
  if (/^(?:keys(?:_unsorted)?(?:\[\])?|length)$/.test(program) && files.length === 0) return UNKNOWN;
  const environment = /^(?:env|\$ENV)$/.test(program) ? ["/proc/self/environ"] : [];
  // A value that the filter assigns ends up in the output, so the filter's text is added to it. So is a filter that
  // deletes hooks, so that hooks/writes.ts can see the deletion.
  const assigned = /[^=!<>]=[^=]|[+*] ?\{|\bdel\([^()]{0,200}\.hooks/.test(program) ? `\n${program}` : "";
  const input = readInputs(call, [...files, ...environment]);
  const output = extractedFrom(call.scope.state, input + named.join("")) + assigned;
  const isPlain =
    isKnown(program) && !hasFlag(args, "-n -s -R -f --null-input --slurp --raw-input --from-file --stream");
  return noteOutput(call.scope.state, output, input, (text) => (isPlain ? runJq(program, text) : undefined));
}

function editor(call: Call): string {
  const args = parseArgs(call.args, "-c -u --cmd");
  const file =
    flagValue(parseArgs(call.args, "-f"), "-f") ?? { visudo: "/etc/sudoers", vipw: "/etc/passwd" }[call.program];
  if (call.program === "visudo" && hasFlag(args, "-c --check")) return UNKNOWN;
  for (const command of flagValues(args, "-c --cmd")) {
    const line = /^:?!(.*)/.exec(command)?.[1];
    if (line) call.scope.state.dispatcher.analyseCode(call, "shell", line);
  }
  for (const [, path = ""] of call.stdin.matchAll(/^:?[er] (\/\S+)$/gm)) readFile(call, path);
  for (const path of file ? [file] : args.operands.filter((operand) => operand[0] !== "+")) {
    writeFile(call, path, readInputs(call, [path]) + call.stdin, { action: "edit" });
  }
  return "";
}

export const TEXT_TOOLS: ProgramModels = {
  ...Object.fromEntries(Object.entries(FILTERS).map(([names, valueFlags]) => [names, filter(valueFlags)])),
  "cat pv": (call) => readInputs(call, parseArgs(call.args).operands),
  "grep egrep fgrep zgrep rg ag ack": grep,
  sed,
  tr,
  "tee sponge": tee,
  "jq yq": jq,
  "vi vim nvim nano ed ex emacs ee pico visudo vipw sudoedit": editor,
};
