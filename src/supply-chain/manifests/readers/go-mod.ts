/** The syntax of go.mod. */
import { checkEntryCount, errorAtLine, type ManifestFile, truncatedError } from "../manifest.ts";
import { keepText, readLines } from "../read-file.ts";

export interface GoModule {
  name: string;
  version: string;
  direct?: boolean;
  locator: string;
}

export interface GoMod {
  module?: string;
  go?: GoModule;
  toolchain?: GoModule;
  requires: GoModule[];
  /** By `name version`, or by `name` for every version. Null stands for a local folder. */
  replacements: Map<string, GoModule | null>;
}

const WORD = /\/\/.*|"[^"]*"|`[^`]*`|=>|[()]|(?:(?!\/\/|=>)[^\s()])+/g;
const MAX_LINE_LENGTH = 2000;
export const GO_VERSION = /^v\d\S*$/;

export function parseGoMod(source: ManifestFile): GoMod {
  const mod: GoMod = { requires: [], replacements: new Map() };
  let block: string | undefined;
  for (const [number, line] of readLines(source)) {
    const words: string[] = line.slice(0, MAX_LINE_LENGTH).match(WORD) ?? [];
    const comment = words.at(-1)?.startsWith("//") ? (words.pop() ?? "") : "";
    if (words.length === 0) continue;
    if (block && words[0] === ")") block = undefined;
    else if (!block && words[1] === "(") block = words[2] === ")" ? undefined : words[0];
    else {
      const verb = block ?? words.shift() ?? "";
      const values = words.map((word) => keepText(source, word.replace(/^["`]|["`]$/g, "")));
      const origin = { direct: !/^\/\/\s*indirect\s*(?:;|$)/.test(comment), locator: `${source.path}:${number}` };
      if (!addDirective(mod, [verb, ...values], origin))
        throw errorAtLine(source.path, number, "not valid in a go.mod");
      checkEntryCount(mod.requires.length + mod.replacements.size);
    }
  }
  if (block) throw truncatedError(source, "a block is not closed");
  return mod;
}

/** Returns false if the directive is malformed. One that is unknown is ignored, as it may come from a newer Go. */
function addDirective(
  mod: GoMod,
  [verb = "", ...values]: string[],
  origin: Pick<GoModule, "direct" | "locator">,
): boolean {
  const [name = "", version = ""] = values;
  if (verb === "module") mod.module = name;
  else if (verb === "go" || verb === "toolchain") mod[verb] = { name: verb, version: name, ...origin };
  else if (verb === "require") {
    mod.requires.push({ name, version, ...origin });
    return values.length === 2;
  } else if (verb === "replace") {
    const arrow = values.indexOf("=>");
    const [target, release, extra] = values.slice(arrow + 1);
    if (arrow < 1 || arrow > 2 || target === undefined || extra !== undefined) return false;
    const replacement = release === undefined ? null : { name: target, version: release, locator: origin.locator };
    mod.replacements.set(values.slice(0, arrow).join(" "), replacement);
  }
  return /^[a-z]+$/.test(verb) && values.length > 0;
}
