/** The two entry points of the analysis: source code in some language, and a program with its arguments. */

import { LIMITS } from "../../base/mod.ts";
import { checkHiddenProgram } from "./concealment.ts";
import { findOnSearchPath, recordAt, resolvePath } from "./file-records.ts";
import { globMatcher, isGlob } from "./glob.ts";
import { evaluateInline } from "./inline/evaluate.ts";
import { baseName } from "./paths/resolve.ts";
import { checkSecopsByName } from "./programs/models/secops.ts";
import { runModel } from "./programs/registry.ts";
import { executeUnknown, runFile } from "./programs/run-code.ts";
import { interpret } from "./shell/interpret.ts";
import { type Call, type Dispatcher, emitOpaque, type Language, type Scope } from "./state.ts";
import { derivedFrom, isKnown, originsOf, stripTags, tagsIn, UNKNOWN } from "./value-taint.ts";
import { spend } from "./work-budget.ts";

/** How much is still analysed at each end of a text that is too long to analyse whole. */
const EDGE_LENGTH = 16 * 1024;
/** Parsing time depends on the number of tokens, so that is limited as well as the length. */
const MAX_TOKENS = 100_000;
const VERSIONED = /^(python|pypy|pip|perl|ruby|php|lua|node|gpg|gcc|sqlite|unzip)[-\d.]*$/;
const SYSTEM_PROGRAM_PATH = /^\/(?:usr\/(?:local\/)?)?s?bin\/|^\/opt\/homebrew\/|^\/(?:snap|nix)\//;
const GNU_PREFIXED = /^g(sed|tar|awk|grep|find|xargs|timeout|rm|cp|mv|dd|cat|base64|shred|chmod)$/;

function tooManyTokens(source: string): boolean {
  if (source.length < MAX_TOKENS) return false;
  const pattern = /[;&|(){}`$\n]|[ \t]+/g;
  for (let count = 0; pattern.test(source); count++) if (count > MAX_TOKENS) return true;
  return false;
}

function analyseCode(call: Call, language: Language, source: string): string {
  const read = (text: string): string =>
    language === "shell" ? interpret(call.scope, text, call.stdin) : evaluateInline(call, language, text);
  if (language !== "shell") call.scope.state.drafts.scripts.push(source.slice(0, LIMITS.commandLength));
  spend(call.scope.state, Math.min(source.length, LIMITS.commandLength) / 256);
  if (source.length < LIMITS.commandLength && !tooManyTokens(source)) return read(stripTags(source));
  emitOpaque(call, "limit", `a command of ${source.length} characters`);
  return read(stripTags(source.slice(0, EDGE_LENGTH))) + read(stripTags(source.slice(-EDGE_LENGTH)));
}

/** The name to look a program's model up by: without its folder, version, GNU prefix or extension. */
function modelName({ state }: Scope, name: string): string {
  const { models } = state.tables;
  if (models.has(name)) return name;
  const base = baseName(name).toLowerCase();
  if (models.has(base)) return base;
  if (isGlob(base) && /\w/.test(base)) return [...models.keys()].find(globMatcher(base)) ?? base;
  return (
    VERSIONED.exec(base)?.[1] ?? GNU_PREFIXED.exec(base)?.[1] ?? base.replace(/\.(?:exe|traditional|openbsd)$/, "")
  );
}

/** Runs a program given by its path: the program that was copied or linked there, or the script written there. */
function runPath(call: Call, name: string): string {
  const { state } = call.scope;
  const path = resolvePath(call.scope, name);
  const record = recordAt(state, path);
  checkHiddenProgram(call, path);
  const installed = record ? record.program : SYSTEM_PROGRAM_PATH.test(path) ? path : undefined;
  if (installed !== undefined) return runModel({ ...call, program: modelName(call.scope, installed) });
  return (
    runFile(call, name) ??
    (isKnown(call.program) ? runModel(call) : derivedFrom(state, call.stdin + call.args.join("")))
  );
}

function analyseProgram(scope: Scope, argv: readonly string[], stdin: string): string {
  const { state } = scope;
  const line = argv.join(" ");
  const tags = tagsIn(line);
  const bare = tags === "" ? argv : argv.map(stripTags);
  const name = bare[0] ?? "";
  const call: Call = {
    scope,
    program: modelName(scope, name),
    args: bare.slice(1),
    stdin,
    argumentOrigins: originsOf(state, tags),
  };
  if (scope.depth > LIMITS.nesting + 1) {
    emitOpaque(call, "limit", `more than ${LIMITS.nesting} levels of nesting`);
    return UNKNOWN;
  }
  spend(state, argv.length / 4 + line.length / 1024);
  if (name === "") return "";
  checkSecopsByName(call, name);
  const defined = scope.commands.get(name);
  // A function that shadows a real program may have been removed or bypassed, so we assume that both run.
  if (defined) return defined({ ...call, args: argv.slice(1) }) + (state.tables.models.has(name) ? runModel(call) : "");

  const hasPath = name.includes("/");
  if (!hasPath && !isKnown(name)) return executeUnknown(call, argv[0] as string);
  if (name !== argv[0]) executeUnknown(call, argv[0] as string);
  const installed = hasPath ? undefined : findOnSearchPath(state, name);
  if (installed) runFile(call, installed);
  return hasPath ? runPath(call, name) : runModel(call);
}

export const DISPATCHER: Dispatcher = { analyseCode, analyseProgram };
