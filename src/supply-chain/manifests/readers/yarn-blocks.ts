/** Yarn's two syntaxes, read into one shape. */
import { fieldsOf } from "../../../base/mod.ts";
import { scalarText, tableEntries } from "../fields.ts";
import { errorAtLine, type ManifestFile, quoteSafely, truncatedError } from "../manifest.ts";
import { parseYaml } from "../parse.ts";
import { splitSpec } from "./npm-specs.ts";

export interface Block {
  /** The requests that this block resolves, each as `name@range`. */
  specs: string[];
  name: string;
  version: string;
  /** Everything that the file says about where the package comes from: ranges, URLs and protocols. */
  origins: string[];
  needs: [name: string, range: string][];
  locator: string;
}

const PAIR = /^\s+("[^"]*"|[^\s"]+)\s+("(?:[^"\\]|\\.)*"|[^\s"][^"]*)$/;
const DEPENDENCY_TABLES = ["dependencies", "optionalDependencies"];

function unquote(text: string): string {
  return text.trim().replace(/^"|"$/g, "");
}

export function classicBlocks({ path, text }: ManifestFile): Block[] {
  const blocks: Block[] = [];
  let table = { name: "", indent: 0 };
  for (const [index, raw] of text.split("\n").entries()) {
    const line = raw.trimEnd();
    const indent = line.search(/\S/);
    if (indent < 0 || line[indent] === "#") continue;
    if (indent <= table.indent) table = { name: "", indent: 0 };
    const block = blocks.at(-1);
    const [, key, value] = PAIR.exec(line) ?? [];
    if (indent === 0 && line.endsWith(":")) blocks.push(openBlock(line.slice(0, -1), `${path}:${index + 1}`));
    else if (block && line.endsWith(":")) table = { name: line.slice(indent, -1), indent };
    else if (!block || key === undefined || value === undefined)
      throw errorAtLine(path, index + 1, "not valid in a yarn.lock");
    else if (DEPENDENCY_TABLES.includes(table.name)) block.needs.push([unquote(key), unquote(value)]);
    else if (table.name === "" && unquote(key) === "version") block.version = unquote(value);
    else if (table.name === "" && unquote(key) === "resolved") block.origins.push(unquote(value));
  }
  return blocks;
}

function openBlock(header: string, locator: string): Block {
  const specs = header.split(",").map(unquote);
  const [asked, range] = splitSpec(specs[0] ?? "");
  const name = /^npm:[@a-z]/i.test(range) || /^npm:[^@]+@/.test(range) ? splitSpec(range.slice(4))[0] : asked;
  return { specs, name, version: "", origins: [range], needs: [], locator };
}

export function berryBlocks(source: ManifestFile): Block[] {
  const { __metadata, ...lock } = fieldsOf(parseYaml(source));
  return Object.entries(lock).map(([header, value]): Block => {
    const item = fieldsOf(value);
    if (!scalarText(item.resolution)) throw truncatedError(source, `${quoteSafely(header)} has no resolution`);
    const [name, origin] = splitSpec(scalarText(item.resolution));
    // A patch wraps the resolution of what it changes.
    const inner = splitSpec(origin.slice("patch:".length).split("#", 1)[0] ?? "")[1];
    return {
      specs: header.split(",").map(unquote),
      name,
      version: scalarText(item.version),
      origins: [origin.startsWith("patch:") ? inner.replaceAll("%3A", ":").replaceAll("%23", "#") : origin],
      needs: tableEntries(item, DEPENDENCY_TABLES).map(([needed, range]) => [needed, scalarText(range)]),
      locator: `${source.path}: ${quoteSafely(header)}`,
    };
  });
}
