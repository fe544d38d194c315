/** Running code: what matters is where it came from, and then what it does. */

import type { KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import { checkForeignScript } from "../autorun/foreign-code.ts";
import { isNotable, pathEffect, recordAt, resolvePath, storedOrigins } from "../file-records.ts";
import { detectLanguage } from "../languages.ts";
import { baseName } from "../paths/resolve.ts";
import { runShownScript, shownText } from "../session/shown-files.ts";
import { type Call, emit, emitOpaque, type Language, runProgram, subshell } from "../state.ts";
import {
  anyHasClass,
  derivedFrom,
  displayText,
  isKnown,
  originsOf,
  placeholder,
  startsUnknown,
  tagsIn,
  UNKNOWN,
} from "../value-taint.ts";
import { wordSet } from "../word-lists.ts";
import { applyPatterns } from "./patterns/apply.ts";
import { expectedRunClasses, guessUnpackedOrigins } from "./unpacked-files.ts";

const PROGRAMS_IN_VARIABLES = wordSet(
  "curl wget python python3 node bash sh perl ruby rm cp mv cat tar gpg openssl 7z zip ccencrypt nc ssh scp git docker kubectl",
);

function untrustedOrigins(origins: readonly KnownOrigin[]): KnownOrigin[] {
  return origins.filter((origin) =>
    origin.class.some((name) => name === "network" || name === "decoded" || name === "clipboard"),
  );
}

/** A command whose name is not known, or is known only by decoding. */
export function executeUnknown(call: Call, name: string): string {
  const { state } = call.scope;
  // A name that merely contains something fetched, such as a version number, is not fetched code.
  const carries = untrustedOrigins(originsOf(state, startsUnknown(name) ? name : tagsIn(name)));
  if (carries.length > 0)
    emit({ scope: call.scope, program: "" }, { kind: "execute", target: "a shell", action: "code", carries });
  else if (!isKnown(name)) emitOpaque(call, "unresolved", displayText(state, name));
  const output = derivedFrom(state, call.stdin + call.args.join(""));
  // A variable such as `$CURL` or `$gpg_bin` is assumed to hold the program that it is named after.
  const named = /^\$(?:which_|bin_|cmd_)?([a-z\d]+)(?:_bin|_cmd|_path|_exe)?$/i
    .exec(displayText(state, name))?.[1]
    ?.toLowerCase();
  if (named && !isKnown(name) && PROGRAMS_IN_VARIABLES.has(named)) return runProgram(call, [named, ...call.args]);
  // `$SUDO rm …` and the like: the variable may be empty or a wrapper.
  const wraps = !isKnown(name) && carries.length === 0 && /^[a-z/]/.test(call.args[0] ?? "");
  return wraps ? runProgram(call, call.args) : output;
}

export interface SourceOptions {
  args?: readonly string[];
  /** It runs in the calling shell, as with `eval` and `source`. */
  inPlace?: boolean;
}

/** Runs source text that was given as an argument, piped in or read from a file. */
export function runSource(call: Call, language: Language, source: string, options: SourceOptions = {}): string {
  const { state } = call.scope;
  const isWhollyUnknown = startsUnknown(source.trimStart()) && source.trim().length <= 16;
  const carries = untrustedOrigins(originsOf(state, isWhollyUnknown ? source : tagsIn(source)));
  if (carries.length > 0) emit(call, { kind: "execute", target: call.program, action: "code", carries });
  if (isWhollyUnknown && carries.length > 0)
    return placeholder(state, anyHasClass(carries, "socket") ? [{ class: ["shell"], target: call.program }] : []);
  const scope = options.inPlace ? call.scope : subshell(call.scope, { positional: options.args ?? [] });
  return state.dispatcher.analyseCode({ ...call, scope }, language, source);
}

/**
 * Runs a file. One that the session wrote is analysed now, and one that it downloaded is reported as such.
 * Returns undefined when nothing is known of the file.
 */
export function runFile(
  call: Call,
  name: string,
  language?: Language,
  options: SourceOptions = {},
): string | undefined {
  const { state } = call.scope;
  const path = resolvePath(call.scope, name);
  const record = recordAt(state, path);
  if (path.startsWith("/dev/fd/")) return runSource(call, language ?? "shell", record?.text ?? UNKNOWN, options);
  if (path === "/dev/stdin") return runSource({ ...call, stdin: "" }, language ?? "shell", call.stdin, options);
  // A script that the session typed out is its own, even in a folder that an archive was unpacked into.
  const isOwn = (record?.text?.trim().length ?? 0) > 1 && !record?.origins;
  checkForeignScript(call, path, isOwn);
  const carries = storedOrigins(state, path).filter(
    (origin) => isNotable(origin.class) && !(isOwn && origin.class.includes("unpacked")),
  );
  if (!record && carries.length === 0) carries.push(...guessUnpackedOrigins(state, path));
  if (!record && carries.length === 0) {
    const shown = state.runningScripts.includes(path) ? undefined : shownText(state, path);
    if (shown === undefined) return undefined;
    state.runningScripts.push(path);
    runShownScript(call, (trial) =>
      runSource(trial, language ?? detectLanguage(path, shown) ?? "shell", shown, { args: call.args }),
    );
    state.runningScripts.pop();
    return undefined;
  }

  const effect: KnownEffect = { ...pathEffect(state, "execute", path), action: "file" };
  effect.class?.push(...expectedRunClasses(state, path, carries));
  if (record?.via) carries.push({ class: ["script"], target: effect.target, via: record.via });
  emit(call, carries.length > 0 ? { ...effect, carries } : effect);
  const start = state.effects.length;
  for (const stored of record?.effects ?? []) emit(call, structuredClone(stored));
  const text = record?.text ?? "";
  let output = UNKNOWN;
  // Of a download only the name is known, which is enough to recognise some tools.
  if (text.trim().length <= 1) applyPatterns({ ...call, program: baseName(path).toLowerCase() });
  // A script that runs itself has nothing new to show the second time.
  if (text.trim().length > 1 && !state.runningScripts.includes(path)) {
    state.runningScripts.push(path);
    output = runSource(call, language ?? detectLanguage(path, text) ?? "shell", text, { args: call.args, ...options });
    state.runningScripts.pop();
  }
  // Each of the script's effects cites the call that wrote the script.
  for (const done of record?.via ? state.effects.slice(start) : []) {
    done.carries = [...(done.carries ?? []), { class: ["script"], target: effect.target, via: record?.via }];
  }
  return output;
}
