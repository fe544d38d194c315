/** The two entrances to the analysis: source text in some language, and a program with its arguments. */
import { LIMITS } from "../contracts/mod.ts";
import { locate, recordAt } from "./files.ts";
import { spend } from "./fuel.ts";
import { expandsTo, isGlob } from "./glob.ts";
import { evaluateInline } from "./inline/evaluate.ts";
import { derived, isKnown, originsOf, startsUnknown, tracesIn, UNKNOWN, withoutTraces } from "./marks.ts";
import { baseName } from "./paths/resolve.ts";
import { MODELS, runModel } from "./programs/registry.ts";
import { executeUnknown, runFile } from "./programs/scripts.ts";
import { interpret } from "./shell/interpret.ts";
import { type Call, type Engine, type Language, opaque, type Scope } from "./world.ts";

/** What is still read at each end of a text that is too long to read whole. */
const ENDS = 16 * 1024;
/** Parsing costs by the token, so a text of very many is past the limit even when it is shorter than the longest. */
const MAX_TOKENS = 100_000;
const VERSIONED = /^(python|pypy|pip|perl|ruby|php|lua|node|gpg|gcc|sqlite|unzip)[-\d.]*$/;
const INSTALLED = /^\/(?:usr\/(?:local\/)?)?s?bin\/|^\/opt\/homebrew\/|^\/(?:snap|nix)\//;
const GNU_PREFIXED = /^g(sed|tar|awk|grep|find|xargs|timeout|rm|cp|mv|dd|cat|base64|shred|chmod)$/;

function tooManyTokens(source: string): boolean {
  if (source.length < MAX_TOKENS) return false;
  const pattern = /[;&|(){}`$\n]|[ \t]+/g;
  for (let count = 0; pattern.test(source); count++) if (count > MAX_TOKENS) return true;
  return false;
}

function code(call: Call, language: Language, source: string): string {
  const read = (text: string): string =>
    language === "shell" ? interpret(call.scope, text, call.stdin) : evaluateInline(call, language, text);
  spend(call.scope.world, Math.min(source.length, LIMITS.commandLength) / 256);
  if (source.length < LIMITS.commandLength && !tooManyTokens(source)) return read(withoutTraces(source));
  opaque(call, "limit", `a command of ${source.length} characters`);
  return read(withoutTraces(source.slice(0, ENDS))) + read(withoutTraces(source.slice(-ENDS)));
}

/** The name that a program's model is filed under. */
function modelName(name: string): string {
  const base = baseName(name).toLowerCase();
  if (MODELS.has(base)) return base;
  if (isGlob(base) && /\w/.test(base)) return [...MODELS.keys()].find((known) => expandsTo(base, known)) ?? base;
  return (
    VERSIONED.exec(base)?.[1] ?? GNU_PREFIXED.exec(base)?.[1] ?? base.replace(/\.(?:exe|traditional|openbsd)$/, "")
  );
}

function program(scope: Scope, argv: readonly string[], stdin: string): string {
  const { world } = scope;
  const [name = "", ...args] = argv.map(withoutTraces);
  const call: Call = { scope, program: modelName(name), args: argv.slice(1), stdin, traces: [] };
  if (scope.depth > LIMITS.nesting + 1) {
    opaque(call, "limit", `more than ${LIMITS.nesting} levels of nesting`);
    return UNKNOWN;
  }
  spend(world, argv.length / 4);
  if (name === "") return "";
  const defined = scope.commands.get(name);
  if (defined) return defined(call);

  const traces = argv.map(tracesIn).join("");
  Object.assign(call, { args, traces: originsOf(world, traces) });
  if (startsUnknown(name) && !name.includes("/")) return executeUnknown(call, argv[0] as string);
  if (tracesIn(argv[0] as string) !== "") executeUnknown(call, argv[0] as string);
  if (name.includes("/") && !(INSTALLED.test(name) && !recordAt(world, name))) {
    const path = locate(scope, name);
    const copied =
      recordAt(world, path)?.program ?? (INSTALLED.test(path) && !recordAt(world, path) ? path : undefined);
    if (copied !== undefined) call.program = modelName(copied);
    else return runFile(call, name) ?? runModel(call);
  }
  return isKnown(call.program) ? runModel(call) : derived(world, stdin + args.join(""));
}

export const ENGINE: Engine = { code, program };
