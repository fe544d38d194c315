/** Yarn's two syntaxes, read into one shape. */
import {
  eachValue,
  fields,
  type Packed,
  pack,
  packed,
  SCALAR,
  unpack,
  unpackFields,
} from "../../../base/parsing/mod.ts";
import { scalarText, tableEntries } from "../fields.ts";
import { checkEntryCount, errorAtLine, type ManifestFile, quoteSafely, truncatedError } from "../manifest.ts";
import { parseYaml } from "../parse-blocks.ts";
import { readLines } from "../read-file.ts";
import { splitSpec } from "./npm-specs.ts";

export interface Block {
  /** The requests that this block resolves, each as `name@range`. */
  specs: string[];
  name: string;
  version: string;
  /** Everything that the file says about where the package comes from: ranges, URLs and protocols. */
  origins: string[];
  /** Its dependencies, as names with ranges. */
  needs: [name: string, range: string][];
  /** Its line, or its header. */
  place: number | string;
}

/** Each block is packed, and built again when it is needed. */
export interface Blocks {
  count: number;
  at(index: number): Block;
}

const PAIR = /^\s+("[^"]*"|[^\s"]+)\s+("(?:[^"\\]|\\.)*"|[^\s"][^"]*)$/;
const DEPENDENCY_TABLES = ["dependencies", "optionalDependencies"];
const BERRY = eachValue(
  packed(
    fields("version resolution", Object.fromEntries(DEPENDENCY_TABLES.map((table) => [table, eachValue(SCALAR)]))),
  ),
);

function unquote(text: string): string {
  return text.trim().replace(/^"|"$/g, "");
}

export function classicBlocks(source: ManifestFile): Blocks {
  const blocks: Packed[] = [];
  for (const block of parseClassic(source)) checkEntryCount(blocks.push(pack(block)));
  return { count: blocks.length, at: (index) => unpack(blocks[index]) as Block };
}

function* parseClassic(source: ManifestFile): Generator<Block> {
  let block: Block | undefined;
  let table = { name: "", indent: 0 };
  for (const [number, raw] of readLines(source)) {
    const line = raw.trimEnd();
    const indent = line.search(/\S/);
    if (indent < 0 || line[indent] === "#") continue;
    if (indent <= table.indent) table = { name: "", indent: 0 };
    const [, key, value] = PAIR.exec(line) ?? [];
    if (indent === 0 && line.endsWith(":")) {
      if (block) yield block;
      block = openBlock(splitHeader(line.slice(0, -1)), number);
    } else if (block && line.endsWith(":")) table = { name: line.slice(indent, -1), indent };
    else if (!block || key === undefined || value === undefined)
      throw errorAtLine(source.path, number, "not valid in a yarn.lock");
    else if (DEPENDENCY_TABLES.includes(table.name)) checkEntryCount(block.needs.push([unquote(key), unquote(value)]));
    else if (table.name === "" && unquote(key) === "version") block.version = unquote(value);
    else if (table.name === "" && unquote(key) === "resolved") block.origins[1] = unquote(value);
  }
  if (block) yield block;
}

function splitHeader(header: string): string[] {
  return header.split(",").map(unquote);
}

function openBlock(specs: string[], place: number): Block {
  const [asked, range] = splitSpec(specs[0] ?? "");
  const name = /^npm:[@a-z]/i.test(range) || /^npm:[^@]+@/.test(range) ? splitSpec(range.slice(4))[0] : asked;
  return { specs, name, version: "", origins: [range], needs: [], place };
}

export function berryBlocks(source: ManifestFile): Blocks {
  const lock = parseYaml(source, BERRY)[0] ?? {};
  const headers = Object.keys(lock).filter((header) => header !== "__metadata");
  function at(index: number): Block {
    const header = headers[index] ?? "";
    const item = unpackFields(lock[header]);
    if (!scalarText(item.resolution)) throw truncatedError(source, `${quoteSafely(header)} has no resolution`);
    const [name, origin] = splitSpec(scalarText(item.resolution));
    // A patch wraps the resolution of what it changes.
    const inner = splitSpec(origin.slice("patch:".length).split("#", 1)[0] ?? "")[1];
    return {
      specs: splitHeader(header),
      name,
      version: scalarText(item.version),
      origins: [origin.startsWith("patch:") ? inner.replaceAll("%3A", ":").replaceAll("%23", "#") : origin],
      needs: tableEntries(item, DEPENDENCY_TABLES).map(([need, range]) => [need, scalarText(range)]),
      place: header,
    };
  }
  return { count: headers.length, at };
}
