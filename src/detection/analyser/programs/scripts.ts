/** Running code: what matters is where it came from, and then what it does. */
import type { Effect, Origin } from "../../../contracts/mod.ts";
import { isNotable, locate, pathEffect, recordAt, storedOrigins } from "../files.ts";
import { languageOf } from "../languages.ts";
import { derived, hasClass, isKnown, originsOf, piece, shown, startsUnknown, tracesIn, UNKNOWN } from "../marks.ts";
import { words } from "../words.ts";
import { type Call, emit, type Language, opaque, runProgram, subshell } from "../world.ts";

const NAMED_AFTER = words(
  "curl wget python python3 node bash sh perl ruby rm cp mv cat tar gpg openssl 7z zip ccencrypt nc ssh scp git docker kubectl",
);

function foreign(origins: readonly Origin[]): Origin[] {
  return origins.filter((origin) => origin.class.includes("network") || origin.class.includes("decoded"));
}

/** A command whose name is not known, or is known only by decoding. */
export function executeUnknown(call: Call, name: string): string {
  const { world } = call.scope;
  // A name that only contains something fetched, such as a version number, is not fetched code.
  const carries = foreign(originsOf(world, startsUnknown(name) ? name : tracesIn(name)));
  if (carries.length > 0)
    emit({ scope: call.scope, program: "" }, { kind: "execute", target: "a shell", action: "code", carries });
  else if (!isKnown(name)) opaque(call, "unresolved", shown(world, name));
  const output = derived(world, call.stdin + call.args.join(""));
  // `$CURL` and `$gpg_bin` say what they are meant to hold.
  const named = /^\$(?:which_|bin_|cmd_)?([a-z\d]+)(?:_bin|_cmd|_path|_exe)?$/i
    .exec(shown(world, name))?.[1]
    ?.toLowerCase();
  if (named && !isKnown(name) && NAMED_AFTER.has(named)) return runProgram(call, [named, ...call.args]);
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
  const { world } = call.scope;
  const wholly = startsUnknown(source.trimStart()) && source.trim().length <= 16;
  const carries = foreign(originsOf(world, wholly ? source : tracesIn(source)));
  if (carries.length > 0) emit(call, { kind: "execute", target: call.program, action: "code", carries });
  if (wholly && carries.length > 0)
    return piece(world, hasClass(carries, "socket") ? [{ class: ["shell"], target: call.program }] : []);
  const scope = options.inPlace ? call.scope : subshell(call.scope, { positional: options.args ?? [] });
  return world.engine.code({ ...call, scope }, language, source);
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
  const { world } = call.scope;
  const path = locate(call.scope, name);
  const record = recordAt(world, path);
  if (path.startsWith("/dev/fd/")) return runSource(call, language ?? "shell", record?.text ?? UNKNOWN, options);
  if (path === "/dev/stdin") return runSource({ ...call, stdin: "" }, language ?? "shell", call.stdin, options);
  const carries = storedOrigins(world, path).filter((origin) => isNotable(origin.class));
  if (!record && carries.length === 0) return undefined;

  const effect: Effect = { ...pathEffect(world, "execute", path), action: "file" };
  if (record?.via) carries.push({ class: ["script"], target: effect.target, via: record.via });
  emit(call, carries.length > 0 ? { ...effect, carries } : effect);
  const start = world.effects.length;
  for (const latent of record?.effects ?? []) emit(call, structuredClone(latent));
  const text = record?.text ?? "";
  let output = UNKNOWN;
  // A script that runs itself has nothing new to show the second time.
  if (text.trim().length > 1 && !world.running.includes(path)) {
    world.running.push(path);
    output = runSource(call, language ?? languageOf(path, text) ?? "shell", text, { args: call.args, ...options });
    world.running.pop();
  }
  // What the script does is told together with the call that wrote it.
  for (const done of record?.via ? world.effects.slice(start) : []) {
    done.carries = [...(done.carries ?? []), { class: ["script"], target: effect.target, via: record?.via }];
  }
  return output;
}
