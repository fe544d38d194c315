/**
 * A temporary file's name may look like a key, and is then masked. It is remembered by a hash, so that a later call can
 * still be linked to the file.
 */
import { findRecognisedSecrets } from "../../../base/redact/mod.ts";
import type { Scrub } from "../scrub.ts";
import { type Memory, shortHash } from "./memory.ts";
import { findUnseenSecrets } from "./unseen-secrets.ts";

/** A shorter name may be a password, which its hash would give away. */
const LONG_NAME = /[\w+.~-]{16,}/g;
const HASHED = /<\d+>/g;

function hashed(name: string): string {
  return `<${shortHash(name)}>`;
}

/** The path, with a hash for each name in it that would be masked. */
export function hashRandomNames(memory: Memory, scrub: Scrub, path: string): string {
  const text = findUnseenSecrets(memory, path).reduce((text, name) => text.replace(name, hashed(name)), path);
  const clean = scrub(text, text.length);
  return clean === text ? text : text.replace(LONG_NAME, (name) => (clean.includes(name) ? name : hashed(name)));
}

/** What stands for a variable's value if that only looks random, so that the paths which are made from it still agree. */
export function hashRandomValue(name: string, value: string): string | undefined {
  const isName = value.match(LONG_NAME)?.[0] === value;
  return isName && findRecognisedSecrets(`${name}=${value}`).length === 0 ? hashed(value) : undefined;
}

/** The remembered files, with the hashed names that this call's text spells out put back. It must not be stored. */
export function revealRandomNames(memory: Memory, text: string): Memory["files"] {
  if (!memory.files.some(([path]) => path.includes("<"))) return memory.files;
  const spelt = [...findUnseenSecrets(memory, text), ...(text.match(LONG_NAME) ?? [])];
  const names = new Map(spelt.map((name) => [hashed(name), name]));
  return memory.files.map(([path, record]) => [path.replace(HASHED, (hash) => names.get(hash) ?? hash), record]);
}
