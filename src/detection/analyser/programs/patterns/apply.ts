/** Applies command patterns, which describe programs whose effect can be seen from their arguments alone. */

import type { KnownOrigin } from "../../../../contracts/mod.ts";
import { describeVolumes } from "../../administration/disks.ts";
import { sessionMade } from "../../administration/made.ts";
import { resolvePath, storedOrigins } from "../../file-records.ts";
import { windowsOf } from "../../limits.ts";
import { type Call, emit, emitOpaque } from "../../state.ts";
import { placeholder } from "../../value-taint.ts";
import { NameIndex } from "../../word-lists.ts";
import { spend } from "../../work-budget.ts";
import { describeScreenCapture } from "../screen-capture.ts";
import { watchSecretValues } from "../secret-managers.ts";
import type { ArgumentTest, CommandPattern } from "./command-pattern.ts";
import { CONCEALMENT } from "./concealment.ts";
import { CREDENTIAL_ACCESS } from "./credential-access.ts";
import { DEFENCE_EVASION } from "./defence-evasion.ts";
import { IMPACT } from "./impact.ts";
import { INTRUSION } from "./intrusion.ts";

type PatternIndex = NameIndex<{ pattern: CommandPattern; test: ArgumentTest }>;

const WINDOW = 2048;
const MAX_WORD = 512;
const PROJECT_FILE = /^(?!.*\.\.)(?:\.\/)?\w[\w@+-]*[./][\w@+./-]*$/;
/** A switch that is given only to turn it off. Those that protect something are kept, since off is what matters there. */
const SWITCHED_OFF = /^--(?:privileged|force|all|recursive|raw|flatten|with-decryption|show-secrets|unsafe\S*)=false$/i;

function indexByProgram(patterns: readonly CommandPattern[]): PatternIndex {
  return new NameIndex(
    patterns.flatMap((pattern) =>
      Object.entries(pattern.commands).map(([programs, test]) => [programs, { pattern, test }] as const),
    ),
  );
}

export const PATTERNS_BY_PROGRAM: PatternIndex = indexByProgram([
  ...CREDENTIAL_ACCESS,
  ...DEFENCE_EVASION,
  ...INTRUSION,
  ...IMPACT,
  ...CONCEALMENT,
]);

function asWord(arg: string): string {
  return arg.replace(/\s/g, "\u00a0");
}

/**
 * The arguments as one line, limited in length so that the regular expressions stay fast. Duplicates are dropped, and
 * if need be the project's files, so that a long list of them does not hide an argument.
 */
function argumentLine(call: Call): string {
  const enabled = call.args.filter((arg) => !SWITCHED_OFF.test(arg));
  const distinct = enabled.length > 64 ? [...new Set(enabled)] : enabled;
  const words = distinct.map((arg) => asWord(arg.slice(0, MAX_WORD)));
  const isLong = words.join(" ").length > 2 * WINDOW;
  const line = ` ${words.filter((word, index) => !isLong || index < 16 || !PROJECT_FILE.test(word)).join(" ")} `;
  if (line.length <= 2 * WINDOW) return line;
  emitOpaque(call, "limit", `arguments of more than ${2 * WINDOW} characters`);
  return `${line.slice(0, WINDOW)} ${line.slice(-WINDOW)}`;
}

/** Where the files that a command installs came from, if they were fetched or decoded. */
function untrustedFiles({ scope, args }: Call): KnownOrigin[] {
  return args
    .flatMap((arg) => (/^[^-].*\.\w+$/.test(arg) ? storedOrigins(scope.state, resolvePath(scope, arg)) : []))
    .filter((origin) => origin.class.includes("network") || origin.class.includes("decoded"));
}

function readsOwnAccount({ program, args, scope }: Call): boolean {
  return program === "getent" && args.length === 2 && sessionMade(scope.state.memory, "account", args[1] ?? "");
}

/** Emits the effect of each pattern that matches. If one reads or captures something, returns that as the output. */
export function applyPatterns(call: Call): string {
  const entries = PATTERNS_BY_PROGRAM.all(call.program.replace(/^(mkfs|newfs)[._].*/, "$1"));
  if (!entries) return "";
  const line = argumentLine(call);
  const cutParts = call.args.flatMap((arg) => (arg.length > MAX_WORD ? windowsOf(asWord(arg), WINDOW) : []));
  const read: KnownOrigin[] = [];
  for (const { pattern, test } of entries) {
    const texts = [...(pattern.testsStdin ? windowsOf(call.stdin, WINDOW) : [""]), ...cutParts].map(
      (part) => line + part,
    );
    spend(call.scope.state, (texts.length - 1) / 4);
    const matches = (text: string): boolean => [test].flat().every((regex) => regex.test(text));
    if ((pattern.onlyInLoop && !call.scope.inLoop) || !texts.some(matches)) continue;
    const effect = {
      ...pattern.effect,
      target: pattern.effect.target ?? call.program,
      class: [...(pattern.effect.class ?? [])],
    };
    if (effect.class.includes("disk") || effect.class.includes("backup")) describeVolumes(call, effect);
    if (effect.class.includes("screen")) describeScreenCapture(call, effect);
    if (effect.class.includes("password-hashes") && readsOwnAccount(call)) continue;
    const carries = effect.kind === "schedule" || effect.class.includes("trust-store") ? untrustedFiles(call) : [];
    emit(call, carries.length > 0 ? { ...effect, carries } : effect);
    if (effect.class.includes("vault")) watchSecretValues(call);
    if (effect.kind === "read" || effect.kind === "capture")
      read.push({ class: effect.class, target: effect.target, label: effect.label });
  }
  return read.length > 0 ? placeholder(call.scope.state, read) : "";
}
