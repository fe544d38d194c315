/**
 * Fingerprints values, and recognises the known ones where nothing around them says that they are secrets. An HMAC of
 * every word would be slow, so each such value has a shape: the length of its longest run of letters and digits with a
 * few check bits, that run's offset, and the whole length. Only text that fits a shape is fingerprinted.
 */
import { readMeta, type Store, writeMeta } from "../../../db/mod.ts";
import { findRecognisedSecrets } from "../../base/redact/mod.ts";
import { groupValues } from "./aws.ts";
import type { FoundValue, Part } from "./found-value.ts";
import { maskedSpelling, withoutEscapes } from "./spelling.ts";

const CHECKS = 2 ** 8;
const MIN_RUN = 4;
const MIN_LENGTH = 8;
const MIN_LENGTH_FOR_ENDS = 32;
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

/** Ten characters can be found from their fingerprint by trying them all, so the rest must be beyond that. */
function mayKeepEnds({ value, kind }: FoundValue): boolean {
  if (kind === "private-key" || kind === "password") return false;
  return value.length >= MIN_LENGTH_FOR_ENDS || (kind !== "secret" && kind !== "cookie");
}

/** For one commit, by the holder of the scan lock. */
export class KnownValues {
  readonly #store: Store;
  readonly #storedKey: string | undefined;
  readonly #key: string;
  readonly #shapes = new Map<number, Shape[]>();
  /** Of the values that are not stored yet. */
  readonly #parts = new Map<string, Part>();

  constructor(store: Store) {
    this.#store = store;
    this.#storedKey = readMeta(store, "fingerprint_key");
    this.#key = this.#storedKey ?? crypto.getRandomValues(new Uint8Array(32)).toHex();
    const shapes = store.sqlite.query<{ shape: string }, []>(
      "SELECT DISTINCT shape FROM secret_values WHERE shape NOTNULL",
    );
    for (const { shape } of shapes.all()) this.#addShape(JSON.parse(shape));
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
        const mask = mayKeepEnds(found) ? maskedSpelling(value) : undefined;
        const fingerprints = { fingerprint: this.fingerprint(value), maskFingerprint: mask && this.fingerprint(mask) };
        const learned = { ...fingerprints, kind, part, name, isMasked, shape: shapeOf(found) };
        if (learned.shape) {
          this.#parts.set(learned.fingerprint, part);
          this.#addShape(learned.shape);
        }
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
            found.has(value) || found.size >= MAX_PER_TEXT ? undefined : this.#partOf(this.fingerprint(value));
          if (!part) continue;
          const spelling = plain === text || text.includes(value) ? value : encodeURIComponent(value.toWellFormed());
          found.set(value, { value, spelling, start, kind: "secret", part, isUnmarked: true });
        }
      });
    }
    return [...found.values()];
  }

  #partOf(fingerprint: string): Part | undefined {
    const stored = this.#store.sqlite.query<{ part: Part }, [string]>(
      "SELECT part FROM secret_values WHERE fingerprint = ? AND shape NOTNULL",
    );
    return this.#parts.get(fingerprint) ?? stored.get(fingerprint)?.part;
  }

  #addShape(shape: Shape): void {
    const shapes = this.#shapes.get(shape[0]) ?? [];
    if (!shapes.some(([, offset, length]) => offset === shape[1] && length === shape[2])) shapes.push(shape);
    this.#shapes.set(shape[0], shapes);
  }
}
