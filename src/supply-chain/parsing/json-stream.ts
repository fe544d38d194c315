/**
 * Parses JSON that arrives in pieces, and builds only what a shape asks for. The library's own parser is not used above
 * its tokenizer, because it builds every value before it drops one, and refuses the trailing commas of `bun.lock`.
 */
import type { ParsedTokenInfo } from "@streamparser/json";
import { MIB, SecopsError } from "../../base/mod.ts";
import { type Budget, createBudget, LimitError, PARSE_LIMITS, tooMany } from "./budget.ts";
import { collectGarbage } from "./garbage.ts";
import { addMember, type Key, type Shape, textLength, valueCount } from "./shape.ts";

const PIECE_LENGTH = 64 * 1024;

export class JsonSyntaxError extends SecopsError {
  override name = "JsonSyntaxError";

  /** `offset` is that of the last good token, in bytes of UTF-8. The text is never quoted, since it may be a secret. */
  constructor(
    readonly offset: number,
    readonly isCutShort = false,
  ) {
    super(isCutShort ? "not valid JSON: it is cut short" : "not valid JSON");
  }
}

/** Both methods throw a `JsonSyntaxError` or a `LimitError`. */
export interface JsonStream {
  write(text: string): void;
  /** Returns the document, or each of several that follow one another. */
  end(): unknown[];
}

/** A value that is being read. Its shape is undefined if it is not needed. */
interface Slot {
  shape: Shape | undefined;
  /** The budget as it was before the value. */
  values: number;
  characters: number;
}

interface Container extends Slot {
  value: unknown[] | Record<string, unknown>;
  /** That of the member being read. */
  key: Key;
}

export function createJsonStream(shape: Shape, budget: Budget = createBudget()): JsonStream {
  // Loaded here, since few commands meet a large document.
  const { Tokenizer, TokenType } = require("@streamparser/json") as typeof import("@streamparser/json");
  const documents: unknown[] = [];
  const parents: Container[] = [];
  let open: Container = { shape: { member: () => shape }, value: documents, key: 0, values: 0, characters: 0 };
  let expected: "value" | "key" | ":" | "," = "value";
  let [lastOffset, pendingLength] = [0, 0];

  function finishValue(slot: Slot, value: unknown): void {
    if (slot.shape?.keep?.(value, open.key) === false) {
      budget.values = slot.values;
      budget.characters = slot.characters;
    } else if (slot.shape) addMember(open.value, open.key, value);
    if (typeof open.key === "number") open.key++;
    expected = parents.length === 0 ? "value" : ",";
  }

  function startValue({ token, value }: ParsedTokenInfo): void {
    const { values, characters } = budget;
    const needed = open.shape?.member(open.key);
    const isList = token === TokenType.LEFT_BRACKET;
    const isContainer = isList || token === TokenType.LEFT_BRACE;
    if (needed) budget.spend(textLength(open.key, isContainer ? undefined : value), valueCount(open.shape, open.key));
    if (!isContainer) finishValue({ shape: needed, values, characters }, value);
    else if (parents.push(open) > PARSE_LIMITS.depth) throw tooMany(PARSE_LIMITS.depth, "levels of nesting");
    else {
      open = { shape: needed, values, characters, value: isList ? [] : {}, key: isList ? 0 : "" };
      expected = isList ? "value" : "key";
    }
  }

  function closeContainer(isList: boolean): void {
    const [closed, parent] = [open, parents.pop()];
    const mayClose = expected === "," || expected === (isList ? "value" : "key");
    if (!parent || !mayClose || isList !== Array.isArray(closed.value)) throw new JsonSyntaxError(lastOffset);
    open = parent;
    finishValue(closed, closed.value);
  }

  const tokenizer = new Tokenizer();
  tokenizer.onToken = (info) => {
    const { token } = info;
    lastOffset = info.offset;
    pendingLength = 0;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) {
      closeContainer(token === TokenType.RIGHT_BRACKET);
    } else if (token === TokenType.COMMA && expected === ",") expected = Array.isArray(open.value) ? "value" : "key";
    else if (token === TokenType.COLON && expected === ":") expected = "value";
    else if (token === TokenType.STRING && expected === "key") {
      // The keys of the open containers are held even if their values are not needed.
      const key = String(info.value);
      open.key = key.length > PIECE_LENGTH ? "" : key;
      expected = ":";
    } else if (token !== TokenType.COMMA && token !== TokenType.COLON && expected === "value") startValue(info);
    else throw new JsonSyntaxError(lastOffset);
  };
  let isEnding = false;
  tokenizer.onError = (error) => {
    throw error.message.startsWith("Unexpected") || isEnding ? new JsonSyntaxError(lastOffset, isEnding) : error;
  };

  return {
    write(text) {
      for (let at = 0; at < text.length; at += PIECE_LENGTH) {
        const piece = text.slice(at, at + PIECE_LENGTH);
        pendingLength += piece.length;
        tokenizer.write(piece);
        if (pendingLength > PARSE_LIMITS.tokenBytes)
          throw new LimitError(`it has a value larger than ${PARSE_LIMITS.tokenBytes / MIB} MiB`);
        collectGarbage();
      }
    },
    end() {
      isEnding = true;
      tokenizer.end();
      if (parents.length > 0 || open.key === 0) throw new JsonSyntaxError(lastOffset, true);
      return documents;
    },
  };
}
