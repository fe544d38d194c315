/** Parsing in bounded memory: a reader says which fields it needs, and what it keeps is counted as it is read. */
export { type Budget, createBudget, LimitError, PARSE_LIMITS, tooMany } from "./budget.ts";
export { collectGarbage, countStep } from "./garbage.ts";
export { createJsonStream, type JsonStream, JsonSyntaxError } from "./json-stream.ts";
export { eachItem, eachValue, fields, keepIf, prune, SCALAR, type Shape, WHOLE } from "./shape.ts";
