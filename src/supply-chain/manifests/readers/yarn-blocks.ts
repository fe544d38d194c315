/** Yarn's two syntaxes, read into one shape. */
import { fieldsOf } from "../../../base/mod.ts";
import { eachValue, fields, SCALAR } from "../../parsing/mod.ts";
import { scalarText, tableEntries } from "../fields.ts";
import { checkEntryCount, errorAtLine, type ManifestFile, quoteSafely, truncatedError } from "../manifest.ts";
import { parseYaml } from "../parse-blocks.ts";
import { keepText, readLines } from "../read-file.ts";
import { splitSpec } from "./npm-specs.ts";

export interface Block {
  /** The requests that this block resolves, each as `name@range`. */
  specs: string[];
  name: string;
  version: string;
  /** Everything that the file says about where the package comes from: ranges, URLs and protocols. */
  origins: string[];
  /** Its dependencies, as names with ranges. */
  needs: Iterable<[name: string, range: string]>;
  locator: string;
}

type ClassicBlock = Block & { needs: [name: string, range: string][] };

const PAIR = /^\s+("[^"]*"|[^\s"]+)\s+("(?:[^"\\]|\\.)*"|[^\s"][^"]*)$/;
const DEPENDENCY_TABLES = ["dependencies", "optionalDependencies"];
const BERRY = eachValue(
  fields("version resolution", Object.fromEntries(DEPENDENCY_TABLES.map((table) => [table, eachValue(SCALAR)]))),
);

function unquote(text: string): string {
  return text.trim().replace(/^"|"$/g, "");
}

export function classicBlocks(source: ManifestFile): Block[] {
  const { path } = source;
  const keep = (text: string): string => keepText(source, unquote(text));
  const blocks: ClassicBlock[] = [];
  let table = { name: "", indent: 0 };
  for (const [number, raw] of readLines(source)) {
    const line = raw.trimEnd();
    const indent = line.search(/\S/);
    if (indent < 0 || line[indent] === "#") continue;
    if (indent <= table.indent) table = { name: "", indent: 0 };
    const block = blocks.at(-1);
    const [, key, value] = PAIR.exec(line) ?? [];
    if (indent === 0 && line.endsWith(":"))
      checkEntryCount(blocks.push(openBlock(splitHeader(source, line.slice(0, -1)), `${path}:${number}`)));
    else if (block && line.endsWith(":")) table = { name: line.slice(indent, -1), indent };
    else if (!block || key === undefined || value === undefined)
      throw errorAtLine(path, number, "not valid in a yarn.lock");
    else if (DEPENDENCY_TABLES.includes(table.name)) block.needs.push([keep(key), keep(value)]);
    else if (table.name === "" && unquote(key) === "version") block.version = keep(value);
    else if (table.name === "" && unquote(key) === "resolved") block.origins.push(keep(value));
  }
  return blocks;
}

function splitHeader(source: ManifestFile, header: string): string[] {
  const specs = header.split(",");
  checkEntryCount(specs.length);
  return specs.map((spec) => keepText(source, unquote(spec)));
}

function openBlock(specs: string[], locator: string): ClassicBlock {
  const [asked, range] = splitSpec(specs[0] ?? "");
  const name = /^npm:[@a-z]/i.test(range) || /^npm:[^@]+@/.test(range) ? splitSpec(range.slice(4))[0] : asked;
  return { specs, name, version: "", origins: [range], needs: [], locator };
}

function* berryNeeds(item: unknown): Generator<[name: string, range: string]> {
  for (const [name, range] of tableEntries(item, DEPENDENCY_TABLES)) yield [name, scalarText(range)];
}

export function berryBlocks(source: ManifestFile): Block[] {
  const { __metadata, ...lock } = parseYaml(source, BERRY)[0] ?? {};
  checkEntryCount(Object.keys(lock).length);
  return Object.entries(lock).map(([header, value]): Block => {
    const item = fieldsOf(value);
    if (!scalarText(item.resolution)) throw truncatedError(source, `${quoteSafely(header)} has no resolution`);
    const [name, origin] = splitSpec(scalarText(item.resolution));
    // A patch wraps the resolution of what it changes.
    const inner = splitSpec(origin.slice("patch:".length).split("#", 1)[0] ?? "")[1];
    return {
      specs: splitHeader(source, header),
      name,
      version: scalarText(item.version),
      origins: [origin.startsWith("patch:") ? inner.replaceAll("%3A", ":").replaceAll("%23", "#") : origin],
      // A copy for each block would double the memory that a large lockfile takes.
      needs: { [Symbol.iterator]: () => berryNeeds(item) },
      locator: `${source.path}: ${quoteSafely(header)}`,
    };
  });
}
