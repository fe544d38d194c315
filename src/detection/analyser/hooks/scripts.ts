/** Judges a script that rewrites hook settings by what it names, where its result cannot be worked out. */
import type { Edit } from "../../../contracts/mod.ts";
import { skipsHooks, steersHook } from "./environment.ts";
import type { HookFormat } from "./hook-format.ts";

const TOKEN = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[()[\]{};\n]|(?<!\|)\|(?![|=])/g;
const FILE_NAME = /[\w~./-]{0,200}\.(?:json|toml)\b(?!\()/g;
const NAMES_GUARD = /secops|--mode\W{1,3}(?:block|ask)|--fail-closed/;
const PART_OF_HOOK = /\b(?:hooks|matcher|timeout\w*|onFailure|failClosed|block|observe|trusted_hash|clear|popitem)\b/;
const CONDITION = /["'.](?:async|if|once)\b/;
const REMOVAL = /\b(?:del|delete|pop|shift|splice|remove|clear)\b/;
const ADDS = /^[\w\s.,[\]"'(){}?|=/]{0,300}?(?:\.(?:append|push|extend)\(|\+= ?\[|\/\/ ?\[\]\) ?\+ ?\[)/;
const MAKES_SURE =
  /^(?:\w+ ?= ?)?[\w[\]"']+(?:\.setdefault\([^()]{0,80}\))+$|^([\w.[\]"']+) ?(?:\?\?=|\|\|=|\/\/=|= ?\1 ?(?:\|\||\?\?)) ?(?:\{\}|\[\])$/;
const HOOKS_KEY = /^(?:del[ (]|delete )?[\w.[("']{0,80}?hooks\W{1,8}(?:\{\}\)\W{1,2})?([A-Za-z]{4,})/;

const LITERAL = String.raw`"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'`;
const REPLACEMENT = new RegExp(
  String.raw`\.replace(?:All)?\(\s*(${LITERAL})\s*,\s*(${LITERAL})\s*(?:,\s*\d+\s*)?\)`,
  "g",
);
const MAX_REPLACEMENTS = 16;
/** Code that hides the names it uses, rewrites the text by a pattern, or builds the settings anew. */
const UNCLEAR =
  /\b(?:exec|eval|chr|b64decode|atob|fromCharCode|g?subn?|fromEntries|(?<!os\.)replace(?:All)?)\(|\w["'] ?\+ ?["']\w|\\[xu]\w\w|(?:dumps?|stringify)\(\s{0,9}\{(?!\s{0,9}(?:\*\*|\.\.\.))|\{\w+: ?[\w[\]]+ for /;

/** The replacements of one plain text by another that a script makes. */
export function findReplacements(script: string): Edit[] {
  const read = (literal = ""): string =>
    literal.slice(1, -1).replace(/\\(.)/g, (_, letter) => (letter === "n" ? "\n" : letter));
  return Array.from(script.matchAll(REPLACEMENT), ([, old, fresh]): Edit => [read(old), read(fresh)]).slice(
    0,
    MAX_REPLACEMENTS,
  );
}

/** Splits code at the semicolons, line ends and pipes that are outside strings and brackets. */
export function splitStatements(code: string): string[] {
  const statements: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    if (/^[([{]/.test(token)) depth++;
    else if (/^[)\]}]/.test(token)) depth = Math.max(depth - 1, 0);
    else if (depth === 0 && /^[;\n|]/.test(token)) {
      statements.push(code.slice(start, index));
      start = index + 1;
    }
  }
  return [...statements, code.slice(start)].map((statement) => statement.trim()).filter(Boolean);
}

/** The statements that do more than add a hook, or change the hooks of an event that the guard does not use. */
function findChanges({ events }: HookFormat, script: string): string {
  const isHarmless = (statement: string): boolean => {
    const event = HOOKS_KEY.exec(statement)?.[1] ?? "";
    if (/[A-Z]/.test(event) && !events.some((name) => statement.includes(name)) && !/[a-z]\(/.test(statement.slice(4)))
      return true;
    const start = ADDS.exec(statement)?.[0];
    return (start !== undefined && !REMOVAL.test(start)) || MAKES_SURE.test(statement);
  };
  return splitStatements(script.replace(FILE_NAME, ""))
    .filter((statement) => !isHarmless(statement))
    .join("\n");
}

/** Whether a script names a switch, or a variable that reaches the hook. */
export function namesSwitch(format: HookFormat, script: string): boolean {
  const words = new Set(script.replace(FILE_NAME, "").match(/\w+/g));
  const isVariable = (word: string): boolean => skipsHooks(format, word, 1) || steersHook(format, word, "");
  const assigned = Array.from(script.matchAll(/\b([A-Z_]{3,40})["'\]]{0,2} ?[:=](?!=)/g), ([, name = ""]) => name);
  return (
    (format.switches ?? []).some(({ name }) => name.split(".").every((part) => words.has(part))) ||
    (words.has("env") && assigned.some(isVariable))
  );
}

/** For a file that is known to hold the guard's hook. */
export function mayChangeHook(format: HookFormat, script: string): boolean {
  const changes = findChanges(format, script);
  return (
    findReplacements(script).length === MAX_REPLACEMENTS ||
    UNCLEAR.test(script.replace(REPLACEMENT, "")) ||
    NAMES_GUARD.test(changes) ||
    PART_OF_HOOK.test(changes) ||
    CONDITION.test(changes) ||
    format.events.some((event) => changes.includes(event)) ||
    (/["'.]hooks\b(?!\.json)/.test(script) && REMOVAL.test(changes))
  );
}

/** For a file that is not in view: the script names the guard, or puts a condition on a hook that comes before calls. */
export function aimsAtHook(format: HookFormat, script: string): boolean {
  const changes = findChanges(format, script);
  return NAMES_GUARD.test(changes) || (changes.includes(format.callEvent) && CONDITION.test(changes));
}

/** Whether a script removes every hook that comes before a call. */
export function dropsHooks({ callEvent }: HookFormat, script: string): boolean {
  const key = String.raw`(?:\.hooks|\[["']hooks["']\])(?:\.${callEvent}|\[["']${callEvent}["']\])?`;
  const removal = String.raw`\bdel(?:ete)?[ (][^()\n;]{0,200}${key}(?:\[\])?\s{0,9}(?:[,);\n]|$)`;
  const emptying = String.raw`${key}\s{0,9}\|?=\s{0,9}(?:\{\s*\}|\[\s*\]|null|None)`;
  return new RegExp(`${removal}|${emptying}|\\.pop\\(["'](?:hooks|${callEvent})["']`).test(script);
}
