/** Parsing in bounded memory: a reader says which fields it needs, and what it keeps is counted as it is read. */
export { type Budget, createBudget, LimitError, PARSE_LIMITS, tooMany } from "./budget.ts";
export { createJsonStream, type JsonStream } from "./json-stream.ts";
export { JsonSyntaxError } from "./json-tokens.ts";
export { type Packed, pack, unpack, unpackFields, withSpill } from "./packing.ts";
export {
  eachItem,
  eachValue,
  fields,
  keepIf,
  packed,
  prune,
  SCALAR,
  type Shape,
  WHOLE,
} from "./shape.ts";
export { openTemporaryDatabase } from "./temporary-database.ts";
