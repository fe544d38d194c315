/** Reads a whole file of settings as its runtime would. */
import { type Fields, isFields, parseJson } from "../../../base/mod.ts";
import { type ConfigNode, parseBracketed } from "../autorun/config-tree.ts";
import type { HookFormat } from "./hook-format.ts";

const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*"?)|\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;
const STRING_OR_SPACE = /("(?:[^"\\\n]|\\.)*"?)|\s+/g;
const TABLE_HEADER = /^(\[\[?)((?:[\w.\t -]|"[^"\n]*"|'[^'\n]*')+)\]\]?[ \t]*(?:#.*)?$/;
const KEY_PART = /"([^"]*)"|'([^']*)'|[\w-]+/g;
const ASSIGNMENT = /^((?:[\w.\t -]|"[^"\n]*"|'[^'\n]*')+)=/;
const VARIABLE = /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^"'\r\n]*)/gm;
const MAX_KEY_PARTS = 32;
const MAX_DEPTH = 128;

function withoutComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, (_, string = " ") => string);
}

function isTooDeep(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}

function newTable(): Fields {
  return Object.create(null);
}

function splitKey(key: string): string[] {
  return Array.from(key.matchAll(KEY_PART), ([whole, double, single]) =>
    double === undefined ? (single ?? whole) : String(parseJson(whole) ?? double),
  ).slice(0, MAX_KEY_PARTS);
}

/** The table at a path, which is created if need be. Of a list of tables it is the last. */
function tableAt(root: Fields, path: readonly string[]): Fields {
  return path.reduce((table, key) => {
    const found = Array.isArray(table[key]) ? table[key].at(-1) : table[key];
    if (isFields(found)) return found;
    table[key] = newTable();
    return table[key] as Fields;
  }, root);
}

function setKey(table: Fields, path: readonly string[], value: unknown): void {
  tableAt(table, path.slice(0, -1))[path.at(-1) ?? ""] = value;
}

/** The value of a node of the lenient parser, which does not tell `true` from `"true"`. */
export function valueOfNode({ value, children }: ConfigNode): unknown {
  if (value !== undefined) return /^(?:true|false|null|-?[\d.]+)$/.test(value) ? parseJson(value) : value;
  if (children.length > 0 && children.every(({ key }) => key === "")) return children.map(valueOfNode);
  const table = newTable();
  for (const child of children)
    setKey(table, /^[\w.-]+$/.test(child.key) ? splitKey(child.key) : [child.key], valueOfNode(child));
  return table;
}

/** Lenient, because a runtime that cannot read its TOML does not start, and so makes no calls. */
export function parseToml(text: string): Fields {
  const root = newTable();
  let table = root;
  const values: { table: Fields; key: string; text: string }[] = [];
  let inString = false;
  for (const line of text.split("\n").map((line) => line.trim())) {
    const [, brackets, header] = (!inString && TABLE_HEADER.exec(line)) || [];
    const [assignment, key] = (!inString && ASSIGNMENT.exec(line)) || [];
    const last = values.at(-1);
    if (header !== undefined) {
      const path = splitKey(header);
      const [parent, name] = [tableAt(root, path.slice(0, -1)), path.at(-1) ?? ""];
      if (brackets === "[[") {
        if (!Array.isArray(parent[name])) parent[name] = [];
        (parent[name] as Fields[]).push(newTable());
      }
      table = tableAt(parent, [name]);
    } else if (key !== undefined) values.push({ table, key, text: line.slice(assignment?.length) });
    else if (last) last.text += `\n ${line}`;
    const code = inString
      ? line
      : line.replace(/"""|'''|("(?:[^"\\]|\\.)*"?|'[^']*'?|#.*)/g, (all, skipped) => (skipped ? "" : all));
    if ((code.match(/"""|'''/g)?.length ?? 0) % 2 === 1) inString = !inString;
  }
  for (const { table, key, text } of values) {
    const node = parseBracketed(` ${text}`).children[0]?.children[0];
    if (node) setKey(table, splitKey(key), valueOfNode(node));
  }
  return root;
}

/** Undefined if the runtime could not read it. A file of variables is given as an `env` block. */
export function parseSettings(format: HookFormat, path: string, text: string): Fields | undefined {
  if (path.endsWith(".toml")) return parseToml(text.trim());
  if (path.endsWith(".env"))
    return { env: Object.fromEntries(Array.from(text.matchAll(VARIABLE), ([, name, value]) => [name, value])) };
  const json = (format.comments?.test(path) ? withoutComments(text) : text).trim();
  const settings = json === "" ? {} : parseJson(json);
  return isFields(settings) && !isTooDeep(settings, MAX_DEPTH) ? settings : undefined;
}

/** A key that is repeated on the way to a hook or inside it. Parsers differ on which of the two counts. */
export function findRepeatedKey(json: string, isHook: (value: string) => boolean): string | undefined {
  let repeated: string | undefined;
  function leadsToHook({ value, children }: ConfigNode): boolean {
    if (value !== undefined) return isHook(value);
    const leading = children.filter(leadsToHook);
    const isEntry = leading.some((child) => child.value !== undefined || child.key === "hooks");
    const isTop = leading.some((child) => child.key === "hooks" && child.children.some(({ key }) => key !== ""));
    const suspects = new Set((isEntry && !isTop ? children : leading).map(({ key }) => key));
    const seen = new Set<string>();
    for (const { key } of children) {
      if (key !== "" && seen.has(key) && suspects.has(key)) repeated ??= key;
      seen.add(key);
    }
    return leading.length > 0;
  }
  leadsToHook(parseBracketed(withoutComments(json).replace(STRING_OR_SPACE, (_, string = "") => string)));
  return repeated;
}
