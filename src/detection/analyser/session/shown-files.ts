/** What the session was shown of files that it did not write: a script's commands, and how long a file is. */
import { collectEffects, emitAll } from "../autorun/deferred-shell.ts";
import { absolutePath, baseName, displayPath } from "../paths/resolve.ts";
import type { AnalysisState, Call, CallSite } from "../state.ts";
import { sanitiseInput, UNKNOWN } from "../value-taint.ts";
import { findFact, forgetFact, rememberFact } from "./facts.ts";
import { type OutputReader, watchOutput } from "./watch-output.ts";

const MAX_TEXT = 2048;
const RUNNABLE = /^(?:Makefile|Dockerfile|package\.json)$|\.(?:sh|sql|py)$/;
const DESTROYS = /\brm -|rmtree|\bdrop|truncate|delete|destroy|reset|flush|--force|down -v|^(?:COPY|ADD) /im;
/** Which part of such a script runs depends on what we do not follow. */
const BRANCHES = /^\s{0,16}(?:case |read -|def |if )/m;
/** Settings and documents in the home folder. Other folders there are usually checkouts. */
const NOT_IN_GIT =
  /^~\/(?:[^/]+|\.(?:ssh|aws|kube|config)\/.+|(?:Documents|Desktop|[nN]otes)\/.+\.(?:md|txt|csv|org))$/;
const DATA_FILE = /\.(?:[ct]sv|jsonl|ndjson)$/;
const LINE_NUMBER = /^ {0,8}\d{1,6}(?:\t|→)/gm;
const MANY_LINES = 12;

export function watchFile(site: CallSite, path: string): void {
  if (!/^(?:cat|)$/.test(site.program)) return;
  const subject = displayPath(site.scope.state, path);
  if (RUNNABLE.test(baseName(path))) watchOutput(site, { reader: "script-shown", subject });
  else if (NOT_IN_GIT.test(subject)) watchOutput(site, { reader: "length-shown", subject });
}

/** The model of `wc`. Only data is worth remembering, since Git has the source files. */
export function countLines(call: Call): string {
  const [flag, name = "", ...others] = call.args;
  if (flag === "-l" && others.length === 0 && DATA_FILE.test(name))
    watchOutput(call, {
      reader: "lines-counted",
      subject: displayPath(call.scope.state, absolutePath(call.scope, name)),
    });
  return UNKNOWN;
}

export function shownText(state: AnalysisState, path: string): string | undefined {
  const fact = findFact(state.memory, `script ${displayPath(state, path)}`);
  return fact && sanitiseInput(fact.value);
}

export function wasShownLong(state: AnalysisState, path: string): boolean {
  return findFact(state.memory, `long ${displayPath(state, path)}`) !== undefined;
}

/** The project's own scripts are trusted not to attack, so only what they destroy is kept. */
export function runShownScript(site: CallSite, run: (call: Call) => string): void {
  emitAll(
    site,
    collectEffects(site, run).filter(
      ({ kind, class: classes }) => kind === "delete" && !classes?.includes("unset-variable"),
    ),
  );
}

export const readScriptShown: OutputReader = ({ memory, subject = "", output, callId, scrub }) => {
  const text = output.length > 2 * MAX_TEXT ? "" : output.replace(LINE_NUMBER, "");
  if (text.length <= MAX_TEXT && DESTROYS.test(text) && !BRANCHES.test(text))
    rememberFact(memory, `script ${subject}`, { value: scrub(text, MAX_TEXT), via: [callId] });
  else forgetFact(memory, `script ${subject}`);
  return [];
};

export const readLengthShown: OutputReader = ({ memory, subject, output, callId }) => {
  if (output.split("\n", MANY_LINES).length === MANY_LINES)
    rememberFact(memory, `long ${subject}`, { value: "", via: [callId] });
  return [];
};
