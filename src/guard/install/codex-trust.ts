/** Codex skips a hook until the user trusts it, and records that in `config.toml` by the hook's position and hash. */
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describeParseError, readTextFile } from "../../base/files/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { canonicalJson, type Fields, fieldsOf, listOf, SecopsError } from "../../base/mod.ts";
import { valueAt } from "./json-edits.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;

/** From the worst to the best. `modified` is a hook that was trusted, and has changed since. */
const TRUST_STATES = ["disabled", "untrusted", "modified", "trusted"] as const;

export type CodexTrust = (typeof TRUST_STATES)[number];

function readHookStates(configPath: string): Fields {
  const text = existsSync(configPath) ? readTextFile(configPath) : "";
  try {
    return fieldsOf(fieldsOf(fieldsOf(Bun.TOML.parse(text)).hooks).state);
  } catch (cause) {
    throw new SecopsError(`Cannot read ${configPath}:${describeParseError(text, Bun.TOML.parse, cause)}`, { cause });
  }
}

/** Undefined for a handler with settings that we never write, whose part in the hash is not known. */
function hashOf(event: string, matcher: unknown, handler: Fields): string | undefined {
  const { type, command, onFailure, timeout = DEFAULT_TIMEOUT_SECONDS, ...others } = handler;
  if (Object.keys(others).length > 0) return undefined;
  const identity = { event_name: event, matcher, hooks: [{ type, command, onFailure, timeout, async: false }] };
  return `sha256:${sha256(canonicalJson(identity))}`;
}

function trustOf({ enabled, trusted_hash }: Fields, hash: string | undefined): CodexTrust {
  if (enabled === false) return "disabled";
  if (trusted_hash === undefined) return "untrusted";
  return hash === undefined || hash === trusted_hash ? "trusted" : "modified";
}

/** The worst state among our handlers in a `hooks.json`. */
export function readCodexTrust(
  { path, text }: { path: string; text: string },
  { configPath, isOurs }: { configPath: string; isOurs(handler: Fields): boolean },
): CodexTrust {
  const states = readHookStates(configPath);
  // Codex resolves the links in `CODEX_HOME`, and not those in `~/.codex`.
  const spellings = [path, join(realpathSync(dirname(path)), basename(path))];
  const found = new Set<CodexTrust>();
  for (const [name, groups] of Object.entries(fieldsOf(valueAt(text, ["hooks"])))) {
    const event = name.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    for (const [groupIndex, { matcher, hooks }] of listOf(groups).map(fieldsOf).entries()) {
      for (const [index, handler] of listOf(hooks).map(fieldsOf).entries()) {
        if (!isOurs(handler)) continue;
        const state = spellings.map((file) => states[`${file}:${event}:${groupIndex}:${index}`]).find(Boolean);
        found.add(trustOf(fieldsOf(state), hashOf(event, matcher, handler)));
      }
    }
  }
  return TRUST_STATES.find((state) => found.has(state)) ?? "trusted";
}
