/**
 * Copies JSON from chunks of bytes, and leaves out what would not fit in a budget of memory: the middle of a long
 * string, the later members of a long list or object, and what is nested too deeply. `CUT_MARK` stands in each place.
 * It checks nothing, so damaged text stays damaged, for the parser to find.
 *
 * No one value may use up the budget, and members that look like calls are kept past the others, so that padding does
 * not hide what follows it. The result does not depend on where the chunks end.
 */
import { CUT_MARK, LIMITS, MIB, parseJson } from "../mod.ts";
import { BINARY_NAMES, CALL_NAMES, FIELD_NAMES } from "./names.ts";
import { Output } from "./output.ts";
import { type FindPassage, StringCopier } from "./string-copier.ts";

const [QUOTE, BACKSLASH, COMMA, COLON, SPACE] = [0x22, 0x5c, 0x2c, 0x3a, 0x20];
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = [0x7b, 0x7d, 0x5b, 0x5d];
const AFTER_STRING = new Set(Buffer.from(" \t\r\n,:]}"));
const MARK = Buffer.from(`"${CUT_MARK}"`);
const MARK_ITEM = Buffer.from(`,"${CUT_MARK}"`);
const MARK_FIELD = Buffer.from(`,"${CUT_MARK}":null`);

/** What a parsed value costs beyond its text, in the budget's bytes. */
const VALUE_COST = 64;
const MAX_DEPTH = 64;
const MAX_NAME_BYTES = 128;
/** How much is kept of each end of a string. */
const END_BYTES = { min: 512, max: 2 * MIB };
/** Even when the budget is spent, a list or an object keeps this many members that cost no more than `SMALL_COST`. */
const MIN_MEMBERS = 32;
const SMALL_COST = 4096;
/** Of white space, and of a number or other text outside strings. */
const MAX_RUN_BYTES = 256;

export interface Shortened {
  bytes: Buffer;
  /** Something was left out that may matter. */
  isCut: boolean;
  /** Roughly how much memory it takes once it is parsed. */
  cost: number;
}

export interface ShortenOptions {
  /** Roughly how many bytes the parsed value may take. */
  budget?: number;
  /** Is shown the text that is cut out of each string. */
  findPassage?: FindPassage;
  /** Lists whose items are handed over one at a time, each with a budget of its own. */
  split?: {
    /** The lists' field names, and how many lists and objects are around them. At depth 0, it is the outermost value's members. */
    names: readonly string[];
    depth: number;
    /** Its `bytes` are valid only during the call. Returns the JSON to put in the item's place, if any. */
    onItem(item: Shortened & { list: string }): string | undefined;
  };
}

/** An open list or object. */
interface Container {
  isObject: boolean;
  isSplit: boolean;
  /** The cost at which its share of the budget is spent. */
  limit: number;
  kept: number;
  isMarked: boolean;
  holdsCall: boolean;
  /** Of the member that is being read: its field's name or its list's, and the state before it and its comma. */
  name: string;
  expectsName: boolean;
  memberHoldsCall: boolean;
  start: number;
  values: number;
  cuts: number;
}

export class JsonShortener {
  readonly #output = new Output();
  readonly #string: StringCopier;
  readonly #budget: number;
  readonly #split: ShortenOptions["split"];
  readonly #open: Container[] = [];
  #values = 0;
  #cuts = 0;
  #isInString = false;
  /** The last string ended in a brace, so its closing quote may really open the first name of a new record. */
  #mayRestart = false;
  #spaces = 0;
  #word = 0;
  /** While a value that is nested too deeply is passed over. */
  #skipped = { depth: 0, isInString: false, isEscaped: false };

  constructor({ budget = LIMITS.recordBudget, split, findPassage }: ShortenOptions = {}) {
    this.#string = new StringCopier(this.#output, findPassage);
    this.#budget = budget;
    this.#split = split;
  }

  /** Whether anything but white space and binary data was left out. */
  get isCut(): boolean {
    return this.#cuts > 0;
  }

  /** How much of the budget is spent. */
  get cost(): number {
    return this.#output.length + this.#values * VALUE_COST;
  }

  /** The text so far. It is valid until the next `push`. */
  get bytes(): Buffer {
    return this.#output.bytes.subarray(0, this.#output.length);
  }

  push(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; ) at = this.pushRecord(bytes, at) ?? bytes.length;
  }

  /** Like `push`, but if an outermost object ends, it stops there and returns the index after it. */
  pushRecord(bytes: Uint8Array, from = 0): number | undefined {
    const { length } = bytes;
    // Only text that is not JSON can grow this far.
    const maxLength = 2 * this.#budget + MIN_MEMBERS * SMALL_COST * MAX_DEPTH;
    for (let at = from; at < length; ) {
      if (this.#isInString) {
        at = this.#string.copy(bytes, at, length);
        if (at < length && this.#string.endsAt(bytes[at] as number)) this.#endString(bytes[at++] as number);
      } else if (this.#skipped.depth > 0) this.#skip(bytes[at++] as number);
      else if (this.#output.length > maxLength) {
        this.#cuts++;
        return undefined;
      } else if (this.#mayRestart) this.#restartIfDamaged(bytes[at] as number);
      else if (this.#read(bytes[at++] as number)) return at;
    }
    return undefined;
  }

  /** Reads a byte outside strings. Returns true if it ends a record. */
  #read(byte: number): boolean {
    const output = this.#output;
    if (byte <= SPACE) {
      if (byte === 0) this.#open.length = 0;
      if (this.#spaces++ < MAX_RUN_BYTES || (byte === 0 && output.bytes[output.length - 1] !== 0)) output.put(byte);
      return false;
    }
    this.#spaces = 0;
    const word = this.#word;
    this.#word = 0;
    const container = this.#open[this.#open.length - 1];
    if (byte === QUOTE) this.#beginString(container);
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) this.#openContainer(byte, container);
    else if (container && byte === COMMA) this.#nextMember(container);
    else if (container && (byte === CLOSE_OBJECT || byte === CLOSE_LIST)) {
      this.#closeContainer(byte, container);
      return this.#open.length === 0 && byte === CLOSE_OBJECT;
    } else if (byte === COLON) output.put(byte);
    else {
      this.#word = word + 1;
      if (word < MAX_RUN_BYTES) output.put(byte);
      else this.#cuts++;
    }
    return false;
  }

  #beginString(container: Container | undefined): void {
    this.#output.put(QUOTE);
    // Strings get shorter quickly, so that the last quarter of the budget is left for many short ones.
    const room = Math.max(0.75 * this.#budget - this.cost, 0);
    const endBytes = Math.min(Math.max(Math.floor(room ** 2 / (4 * this.#budget)), END_BYTES.min), END_BYTES.max);
    this.#string.begin(endBytes, container?.expectsName === false && BINARY_NAMES.has(container.name));
    this.#isInString = true;
  }

  #endString(byte: number): void {
    const output = this.#output;
    if (this.#string.finish()) this.#cuts++;
    this.#isInString = false;
    const container = this.#open[this.#open.length - 1];
    if (container?.expectsName) {
      container.expectsName = false;
      container.name = this.#readName();
      container.memberHoldsCall = CALL_NAMES.has(container.name);
    }
    this.#mayRestart = byte === QUOTE && output.bytes[output.length - 1] === OPEN_OBJECT;
    if (byte === 0) this.#open.length = 0;
    output.put(byte);
  }

  #readName(): string {
    const { bytes, length } = this.#output;
    const { start } = this.#string;
    if (length - start > MAX_NAME_BYTES) return "";
    let name = "";
    for (let at = start; at < length; at++) name += String.fromCharCode(bytes[at] as number);
    return name.includes("\\") ? String(parseJson(`"${name}"`)) : name;
  }

  /** A writer that died inside a string left it open, and the next record was appended to it. */
  #restartIfDamaged(next: number): void {
    this.#mayRestart = false;
    if (AFTER_STRING.has(next)) return;
    this.#open.length = 0;
    this.#output.length -= 2;
    this.#read(OPEN_OBJECT);
    this.#read(QUOTE);
  }

  #openContainer(byte: number, parent: Container | undefined): void {
    const depth = this.#open.length;
    if (depth === MAX_DEPTH) {
      this.#skipped.depth = 1;
      this.#output.append(MARK);
      this.#cuts++;
      return;
    }
    this.#output.put(byte);
    this.#values++;
    const { cost } = this;
    const isObject = byte === OPEN_OBJECT;
    const name = parent?.name ?? "";
    this.#open.push({
      isObject,
      isSplit: depth === this.#split?.depth && (depth === 0 || (!isObject && this.#split.names.includes(name))),
      limit: cost + Math.max((this.#budget - cost) / 2, SMALL_COST),
      kept: 0,
      isMarked: false,
      holdsCall: false,
      name,
      expectsName: isObject,
      memberHoldsCall: false,
      start: this.#output.length,
      values: this.#values,
      cuts: this.#cuts,
    });
  }

  #nextMember(container: Container): void {
    this.#endMember(container, false);
    container.start = this.#output.length;
    container.values = this.#values++;
    container.cuts = this.#cuts;
    container.expectsName = container.isObject;
    container.memberHoldsCall = false;
    if (container.kept > 0) this.#output.put(COMMA);
  }

  #closeContainer(byte: number, container: Container): void {
    this.#endMember(container, true);
    this.#output.put(byte);
    this.#open.pop();
    const parent = this.#open[this.#open.length - 1];
    if (parent && container.holdsCall) parent.memberHoldsCall = true;
  }

  #endMember(container: Container, isLast: boolean): void {
    if (container.isSplit) this.#handOver(container);
    else if (this.#isWorthKeeping(container, isLast)) {
      container.kept++;
      container.holdsCall ||= container.memberHoldsCall;
    } else {
      this.#takeBack(container);
      this.#cuts++;
      if (!container.isMarked) this.#output.append(container.isObject ? MARK_FIELD : MARK_ITEM);
      container.isMarked = true;
    }
  }

  #isWorthKeeping(container: Container, isLast: boolean): boolean {
    const before = container.start + container.values * VALUE_COST;
    if (before < container.limit) return true;
    const own = this.cost - before;
    if (own <= SMALL_COST && container.kept < MIN_MEMBERS) return true;
    if (before >= this.#budget + (own <= SMALL_COST ? MIN_MEMBERS * SMALL_COST : 0)) return false;
    if (container.memberHoldsCall || (container.isObject && FIELD_NAMES.has(container.name))) return true;
    // The end of a list of lines or blocks is kept like the end of a string.
    return isLast && this.#values - container.values <= MIN_MEMBERS;
  }

  #handOver(container: Container): void {
    const bytes = this.bytes.subarray(container.start + Math.min(container.kept, 1));
    const isBlank = bytes.every((byte) => byte <= SPACE);
    const cost = bytes.length + (this.#values - container.values) * VALUE_COST;
    const item = { list: container.name, bytes, cost, isCut: this.#cuts > container.cuts };
    const replacement = isBlank ? undefined : this.#split?.onItem(item);
    this.#takeBack(container);
    if (replacement !== undefined) this.#output.append(Buffer.from((container.kept++ > 0 ? "," : "") + replacement));
  }

  #takeBack({ start, values, cuts }: Container): void {
    this.#output.length = start;
    this.#values = values;
    this.#cuts = cuts;
  }

  #skip(byte: number): void {
    const skipped = this.#skipped;
    if (skipped.isEscaped) skipped.isEscaped = false;
    else if (byte === QUOTE) skipped.isInString = !skipped.isInString;
    else if (skipped.isInString) skipped.isEscaped = byte === BACKSLASH;
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) skipped.depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) skipped.depth--;
  }
}
