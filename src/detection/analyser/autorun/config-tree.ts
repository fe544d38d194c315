/**
 * Reads settings in JSON, JSON with comments, TOML, YAML or a jq filter into one kind of tree. An edit shows only a part
 * of a file, so nothing is an error here: whatever keys and values can be recognised are kept.
 */

export interface ConfigNode {
  /** Empty for an item of a list, and for a value whose key is outside the text. */
  key: string;
  value?: string;
  children: ConfigNode[];
}

const MAX_DEPTH = 32;
const MAX_NAME_LENGTH = 400;
const COMMENT = String.raw`(?:\/\/|#)[^\n]*|\/\*[\s\S]*?(?:\*\/|$)`;
const TABLE_HEADER = String.raw`(?<=^|\n)\[\[?(?<table>[A-Za-z_][\w."'@/-]{0,200})\]\]?`;
// Closing quotes are optional, so that an open string is read once and not again from each of its characters.
const STRING = String.raw`"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?`;
const WORD = String.raw`[^\s"'{}[\],:=]+(?::\/\/[^\s"'{}[\],]*)?`;
const TOKEN = new RegExp(
  String.raw`${COMMENT}|${TABLE_HEADER}|(?<bracket>[{}[\]])|(?<scalar>${STRING}|${WORD})(?<assigns>[ \t]{0,40}(?::|[|+]?=))?`,
  "g",
);
const YAML_LINE = /^(?<lead>[ \t]*(?:- +)*)(?:(?<key>"[^"]*"|'[^']*'|[\w./<-]+):(?:[ \t]+|$))?(?<rest>.*)$/;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

function unquote(text: string): string {
  const quote = /^(?:"""|'''|"|')/.exec(text)?.[0];
  if (!quote) return text;
  const inner = text.slice(quote.length, text.endsWith(quote) ? -quote.length : undefined);
  if (quote[0] === "'") return inner;
  // Private-use characters stay escaped, since they would pose as taint.
  return inner.replace(/\\(?:u([\da-d][\da-f]{3})|([^u]))/gi, (_, code?: string, letter = "") =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}

function addChild(parent: ConfigNode, key: string, value?: string): ConfigNode {
  const node: ConfigNode = { key, value, children: [] };
  parent.children.push(node);
  return node;
}

/** Reads any format that nests with brackets. */
export function parseBracketed(text: string): ConfigNode {
  const root: ConfigNode = { key: "", children: [] };
  let current = addChild(root, "");
  const parents: ConfigNode[] = [];
  let key = "";
  for (const { groups: { table, bracket, scalar, assigns } = {} } of text.matchAll(TOKEN)) {
    if (scalar !== undefined && assigns) {
      key = unquote(scalar).replace(/^\./, "");
      continue;
    }
    if (scalar !== undefined) addChild(current, key, unquote(scalar));
    else if (table !== undefined) current = addChild(root, table.replace(/["']/g, ""));
    else if (bracket === "{" || bracket === "[") {
      parents.push(current);
      current = addChild(parents.length > MAX_DEPTH ? root : current, key);
    } else if (bracket) current = parents.pop() ?? addChild(root, "");
    else continue;
    key = "";
  }
  return root;
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

function yamlScalar(first: string, more: readonly string[]): string {
  if (/^[|>][-+\d]{0,2}(?:\s|$)/.test(first)) {
    const margin = indentOf(more.find((line) => line.trim() !== "") ?? "");
    return more.map((line) => line.slice(Math.min(margin, indentOf(line)))).join(first[0] === "|" ? "\n" : " ");
  }
  const text = [first, ...more].map((line) => line.trim()).join(" ");
  const quoted = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?=\s*(?:#|$))/.exec(text)?.[0];
  if (quoted === undefined) return text.replace(/ #.*/, "").trim();
  return quoted[0] === "'" ? unquote(quoted).replaceAll("''", "'") : unquote(quoted);
}

export function parseYaml(text: string): ConfigNode {
  const root: ConfigNode = { key: "", children: [] };
  const open: [indent: number, node: ConfigNode][] = [];
  const add = (indent: number, key: string): ConfigNode => {
    while ((open.at(-1)?.[0] ?? -1) >= indent || open.length > MAX_DEPTH) open.pop();
    const node = addChild(open.at(-1)?.[1] ?? root, key);
    open.push([indent, node]);
    return node;
  };
  const lines = text.split(/\r?\n/);
  for (let index = 0; index < lines.length; index++) {
    const { lead = "", key, rest = "" } = YAML_LINE.exec(lines[index] as string)?.groups ?? {};
    const value = rest.replace(/^#.*|^&\S+\s*/, "");
    if (key === undefined && value === "") continue;
    // A list's dash may stand in the same column as the key above it, so an item counts as half a step deeper.
    const item = lead.includes("-") ? add(indentOf(lead) + 0.5, "") : undefined;
    const node = key === undefined && item ? item : add(lead.length, unquote(key ?? ""));
    if (value === "") continue;
    const indent = node === item ? indentOf(lead) : lead.length;
    const continues = (line: string): boolean =>
      /^[|>[{]/.test(value)
        ? line.trim() === "" || indentOf(line) > indent
        : indentOf(line) > indent && !/^\s*(?:#|- |[\w.-]+:(?:\s|$))/.test(line);
    const more: string[] = [];
    while (index + 1 < lines.length && continues(lines[index + 1] as string)) more.push(lines[++index] as string);
    const flow = /^(?:\[(?![ [].*\] )|\{)/.test(value) && parseBracketed(` ${[value, ...more].join("\n")}`);
    if (flow) node.children = flow.children[0]?.children[0]?.children ?? [];
    else node.value = yamlScalar(value, more);
  }
  return root;
}

/** `name` is the file's name, which tells YAML from the other formats. */
export function parseConfig(name: string, text: string): ConfigNode {
  return /\.(?:ya?ml|md)$/i.test(name) && !/^\s*\{/.test(text) ? parseYaml(text) : parseBracketed(text);
}

/** Calls `visit` for every node, with its dotted name. */
export function walkConfig(parent: ConfigNode, visit: (node: ConfigNode, name: string) => void, prefix = ""): void {
  for (const node of parent.children) {
    const name = (prefix && node.key ? `${prefix}.${node.key}` : prefix || node.key).slice(-MAX_NAME_LENGTH);
    visit(node, name);
    walkConfig(node, visit, name);
  }
}

export function childOf(node: ConfigNode | undefined, key: RegExp): ConfigNode | undefined {
  return node?.children.find((child) => key.test(child.key));
}

/** The plain values of a list. */
export function itemsOf(node: ConfigNode | undefined): string[] {
  return node?.children.flatMap(({ key, value }) => (key === "" && value !== undefined ? [value] : [])) ?? [];
}
