/**
 * Adds, replaces and removes one member of a JSON text with comments, and leaves every other byte alone. Removing a
 * member undoes adding it. The library's own `modify` reformats the neighbouring lines and drops their comments.
 */
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export type JsonPath = (string | number)[];

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** Undefined if the text holds no value. Throws a `SyntaxError` that names the line. */
export function parseDocument(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const reason = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw new SyntaxError(`line ${lineAt(text, first.offset)}: ${reason.toLowerCase()}`);
}

/** Of a key that is repeated, the last counts, as it does for the agents. */
export function findNode(text: string, path: JsonPath): Node | undefined {
  let node = parseDocument(text);
  for (const step of path) {
    if (typeof step === "number") node = node?.type === "array" ? node.children?.[step] : undefined;
    else if (node?.type !== "object") return undefined;
    else node = node.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
  }
  return node;
}

export function valueAt(text: string, path: JsonPath): unknown {
  const node = findNode(text, path);
  return node && getNodeValue(node);
}

export function lineBreakOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

export function endOf({ offset, length }: Node): number {
  return offset + length;
}

export function splice(text: string, [start, end]: [number, number], inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** The range between the brackets of an object or a list. */
export function insideOf(container: Node): [number, number] {
  return [container.offset + 1, endOf(container) - 1];
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function startsLine(text: string, { offset }: Node): boolean {
  return /\n[ \t]*$/.test(text.slice(text.lastIndexOf("\n", offset), offset));
}

function indentUnit(text: string): string {
  const first = parseDocument(text)?.children?.[0];
  return (first && startsLine(text, first) && indentAt(text, first.offset)) || "  ";
}

function onLines(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineBreakOf(text) + indent);
}

/** The tokens in a range, without white space. Between members, they are commas and comments. */
function tokensIn(text: string, [start, end]: [number, number]): { offset: number; token: string }[] {
  const gap = text.slice(start, end);
  const scanner = createScanner(gap);
  const tokens = [];
  while (scanner.getPosition() < gap.length) {
    scanner.scan();
    const token = gap.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (token.trim() !== "") tokens.push({ offset: start + scanner.getTokenOffset(), token });
  }
  return tokens;
}

/** The first comment and the first trailing comma, which strict JSON does not allow. Throws as `parseDocument` does. */
export function findExtensions(text: string): { what: "a comment" | "a trailing comma"; line: number }[] {
  parseDocument(text);
  const tokens = tokensIn(text, [0, text.length]);
  const comment = tokens.find(({ token }) => token.startsWith("/"));
  const comma = tokens
    .filter(({ token }) => !token.startsWith("/"))
    .find(({ token }, index, all) => token === "," && /^[\]}]$/.test(all[index + 1]?.token ?? ""));
  return [
    ...(comment ? [{ what: "a comment" as const, line: lineAt(text, comment.offset) }] : []),
    ...(comma ? [{ what: "a trailing comma" as const, line: lineAt(text, comma.offset) }] : []),
  ];
}

/** Adds a last member to a list or, with `key`, to an object, laid out as its neighbours are. */
export function appendMember(text: string, container: Node, { key, value }: { key?: string; value: unknown }): string {
  const [start, end] = insideOf(container);
  const last = container.children?.at(-1);
  const after = last ? endOf(last) : start;
  const tokens = tokensIn(text, [after, end]);
  const final = tokens.at(-1);
  const at = final ? final.offset + final.token.length : after;
  const lineBreak = lineBreakOf(text);
  const outerIndent = indentAt(text, container.offset);
  const name = key === undefined ? "" : `${JSON.stringify(key)}: `;

  const isInline = last !== undefined && !startsLine(text, last) && !final?.token.startsWith("//");
  const indent = last && startsLine(text, last) ? indentAt(text, last.offset) : outerIndent + indentUnit(text);
  const member = isInline
    ? ` ${name}${JSON.stringify(value)}`
    : `${lineBreak}${indent}${name}${onLines(text, value, indent)}`;

  if (!last && !final) return splice(text, [start, end], member + lineBreak + outerIndent);
  const hasTrailingComma = tokens.some(({ token }) => token === ",");
  const added = splice(text, [at, at], hasTrailingComma ? `${member},` : member);
  return last && !hasTrailingComma ? splice(added, [after, after], ",") : added;
}

function commentsIn(text: string, node: Node): string[] {
  return tokensIn(text, [node.offset, endOf(node)]).flatMap(({ token }) => (token.startsWith("/") ? token : []));
}

/** Replaces a member of a list. The comments that were in it go before it. */
export function replaceMember(text: string, node: Node, value: unknown): string {
  const isInline = !text.slice(node.offset, endOf(node)).includes("\n");
  const indent = indentAt(text, node.offset);
  const lines = [...commentsIn(text, node), isInline ? JSON.stringify(value) : onLines(text, value, indent)];
  return splice(text, [node.offset, endOf(node)], lines.join(lineBreakOf(text) + indent));
}

/** Removes a value from its list, or with its key from its object. The comments in and around it stay. */
export function removeMember(text: string, node: Node): string {
  const member = node.parent?.type === "property" ? node.parent : node;
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(member) + step]);
  const [start, end] = insideOf(container);
  const from = previous ? endOf(previous) : start;
  const before = tokensIn(text, [from, member.offset]);
  const after = tokensIn(text, [endOf(member), next?.offset ?? end]);
  const comma = [...after, ...before].find(({ token }) => token === ",");

  const final = before.at(-1);
  const cut = final ? final.offset + final.token.length : from;
  const newLine = lineBreakOf(text) + indentAt(text, member.offset);
  const comments = commentsIn(text, member);
  // A line comment must not swallow whatever shared the member's last line.
  const needsLineBreak =
    (comments.at(-1) ?? final?.token)?.startsWith("//") && !/^,?[ \t]*\r?\n/.test(text.slice(endOf(member)));
  const left = comments.map((comment) => newLine + comment).join("") + (needsLineBreak ? newLine : "");

  const remove = (edited: string): string => splice(edited, [cut, endOf(member)], left);
  if (!comma) return remove(text);
  const range: [number, number] = [comma.offset, comma.offset + 1];
  return comma.offset < cut ? splice(remove(text), range) : remove(splice(text, range));
}
