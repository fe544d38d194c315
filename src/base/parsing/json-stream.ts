/** Parses JSON that arrives in pieces, and builds only what a shape asks for. It allows the trailing commas of `bun.lock`. */

import { collectGarbageEagerly } from "../memory/mod.ts";
import { type Budget, createBudget, PARSE_LIMITS, tooMany } from "./budget.ts";
import { createJsonTokenizer } from "./json-tokens.ts";
import { countMember, finishMember, type Parent, type Shape, type Slot } from "./shape.ts";

const PIECE_LENGTH = 64 * 1024;

/** Both methods throw a `JsonSyntaxError` or a `LimitError`. */
export interface JsonStream {
  write(text: string): void;
  /** Returns the document, or each of several that follow one another. */
  end(): unknown[];
}

type Container = Slot & Parent;

export function createJsonStream(shape: Shape, budget: Budget = createBudget()): JsonStream {
  const documents: unknown[] = [];
  const parents: Container[] = [];
  let open: Container = { shape: { member: () => shape }, value: documents, key: 0, values: 0, characters: 0 };
  let expected: "value" | "key" | ":" | "," = "value";

  function finishValue(slot: Slot, value: unknown): void {
    finishMember(open, slot, value, budget);
    if (typeof open.key === "number") open.key++;
    expected = parents.length === 0 ? "value" : ",";
  }

  function startValue(token: string): void {
    const { values, characters } = budget;
    const needed = open.shape?.member(open.key);
    const isList = token === "[";
    const isContainer = isList || token === "{";
    const value: unknown = needed && !isContainer ? JSON.parse(token) : undefined;
    if (needed) countMember(open, value, budget);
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
    if (!parent || !mayClose || isList !== Array.isArray(closed.value)) throw tokenizer.error();
    open = parent;
    finishValue(closed, closed.value);
  }

  const tokenizer = createJsonTokenizer((token) => {
    if (token === "}" || token === "]") closeContainer(token === "]");
    else if (token === "," && expected === ",") expected = Array.isArray(open.value) ? "value" : "key";
    else if (token === ":" && expected === ":") expected = "value";
    else if (expected === "key" && token.startsWith('"')) {
      open.key = open.shape && token.length <= PIECE_LENGTH ? JSON.parse(token) : "";
      expected = ":";
    } else if (token !== "," && token !== ":" && expected === "value") startValue(token);
    else throw tokenizer.error();
  });

  return {
    write(text) {
      for (let at = 0; at < text.length; at += PIECE_LENGTH) {
        tokenizer.write(text.slice(at, at + PIECE_LENGTH));
        collectGarbageEagerly();
      }
    },
    end() {
      if (!tokenizer.end() || parents.length > 0 || open.key === 0) throw tokenizer.error(true);
      return documents;
    },
  };
}
