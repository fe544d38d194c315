/**
 * Fingerprints values, and recognises the known ones where nothing around them says that they are secrets. An HMAC of
 * every word would be slow, so each such value has a shape: the length of its longest run of letters and digits with a
 * few check bits, that run's offset, and the whole length. Only text that fits a shape is fingerprinted.
 */
import { isNotNull } from "drizzle-orm";
import { readMeta, type Store, tables, writeMeta } from "../../../db/mod.ts";
import { findRecognisedSecrets } from "../../base/redact/mod.ts";
import { groupValues } from "./aws.ts";
import type { FoundValue, Part } from "./found-value.ts";
import { maskedSpelling, withoutEscapes } from "./spelling.ts";

const { secretValues } = tables;

const CHECKS = 2 ** 8;
const MIN_RUN = 4;
const MIN_LENGTH = 8;
const MAX_PER_TEXT = 1000;
const ESCAPED = /%[2-7][\dA-Fa-f]|\\[/u$!]/;

type Shape = [anchor: number, offset: number, length: number];

/** All that is kept of a value. */
export interface Fingerprinted extends Pick<FoundValue, "kind" | "part" | "name" | "isMasked"> {
  fingerprint: string;
  /** The fingerprint of its two ends, which are all that some transcripts hold. */
  maskFingerprint?: string;
  shape?: Shape;
}

function isLetterOrDigit(code: number): boolean {
  return (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);
}

/** Calls `visit` for each run of letters and digits. The `n` of an escaped line break is no part of one. */
function eachRun(text: string, visit: (anchor: number, start: number) => void): void {
  let [start, hash] = [0, 0];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (isLetterOrDigit(code)) {
      hash = (hash * 31 + code) & (CHECKS - 1);
      continue;
    }
    if (at - start >= MIN_RUN) visit((at - start) * CHECKS + hash, start);
    if (code === 92 && "nrt".includes(text[at + 1] ?? " ")) at++;
    start = at + 1;
    hash = 0;
  }
}

/** Undefined for a value that is recognised by its format, or that could be an ordinary word. */
function shapeOf({ value, kind, isMasked }: FoundValue): Shape | undefined {
  const isWord = value.length < MIN_LENGTH || /^[A-Za-z_-]{0,15}$/.test(value);
  if (isMasked || isWord || kind === "private-key" || findRecognisedSecrets(value).length > 0) return undefined;
  let shape: Shape | undefined;
  eachRun(value, (anchor, start) => {
    if (!shape || anchor > shape[0]) shape = [anchor, start, value.length];
  });
  return shape;
}

/** For one commit, by the holder of the scan lock. */
export class KnownValues {
  readonly #store: Store;
  readonly #storedKey: string | undefined;
  readonly #key: string;
  readonly #shapes = new Map<number, Shape[]>();
  readonly #parts = new Map<string, Part>();

  constructor(store: Store) {
    this.#store = store;
    this.#storedKey = readMeta(store, "fingerprint_key");
    this.#key = this.#storedKey ?? crypto.getRandomValues(new Uint8Array(32)).toHex();
    for (const value of store.db.select().from(secretValues).where(isNotNull(secretValues.shape)).all())
      this.#add(value);
  }

  /** Call it in the transaction that stores the first fingerprint. */
  saveKey(): void {
    if (this.#storedKey === undefined) writeMeta(this.#store, "fingerprint_key", this.#key);
  }

  fingerprint(value: string): string {
    return `SEC-${new Bun.CryptoHasher("sha256", this.#key).update(value).digest("hex").slice(0, 16).toUpperCase()}`;
  }

  /** Turns the values of a text into credentials. They are recognised from now on. */
  learn(text: string, values: readonly FoundValue[]): Fingerprinted[][] {
    return groupValues(text, values).map((group) =>
      group.map((found) => {
        const { value, kind, part, name, isMasked } = found;
        const mask = kind === "private-key" || kind === "password" ? undefined : maskedSpelling(value);
        const fingerprints = { fingerprint: this.fingerprint(value), maskFingerprint: mask && this.fingerprint(mask) };
        const learned = { ...fingerprints, kind, part, name, isMasked, shape: shapeOf(found) };
        this.#add(learned);
        return learned;
      }),
    );
  }

  /** The known values in a text. */
  find(text: string): FoundValue[] {
    if (this.#shapes.size === 0) return [];
    const found = new Map<string, FoundValue>();
    for (const plain of ESCAPED.test(text) ? [text, withoutEscapes(text)] : [text]) {
      eachRun(plain, (anchor, at) => {
        const shapes = this.#shapes.get(anchor);
        if (!shapes) return;
        for (const [, offset, length] of shapes) {
          const [start, end] = [at - offset, at - offset + length];
          if (start < 0 || end > plain.length || isLetterOrDigit(plain.charCodeAt(end))) continue;
          const value = plain.slice(start, end);
          const part =
            found.has(value) || found.size >= MAX_PER_TEXT ? undefined : this.#parts.get(this.fingerprint(value));
          if (!part) continue;
          const spelling = plain === text || text.includes(value) ? value : encodeURIComponent(value.toWellFormed());
          found.set(value, { value, spelling, start, kind: "secret", part, isUnmarked: true });
        }
      });
    }
    return [...found.values()];
  }

  #add({ fingerprint, part, shape }: { fingerprint: string; part: Part; shape?: Shape | null }): void {
    if (!shape) return;
    this.#parts.set(fingerprint, part);
    const shapes = this.#shapes.get(shape[0]) ?? [];
    if (!shapes.some(([, offset, length]) => offset === shape[1] && length === shape[2])) shapes.push(shape);
    this.#shapes.set(shape[0], shapes);
  }
}
