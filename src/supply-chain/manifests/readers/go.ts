/** The modules of a Go project. go.mod selects their versions; go.sum also lists versions that were not selected. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SEMVER } from "../../advisories/mod.ts";
import {
  checkEntryCount,
  errorAtLine,
  type ManifestEntry,
  type ManifestFile,
  type ParsedManifest,
  truncatedError,
} from "../manifest.ts";
import { keepText, readLines, readManifestFile } from "../read-file.ts";
import { GO_VERSION, type GoMod, type GoModule, parseGoMod } from "./go-mod.ts";

/** From this version on, go.mod lists every module that the build uses. */
const COMPLETE_SINCE = "1.17";
const SUM = /^(\S+)\s+(v\d[^\s/]*)(\/go\.mod)?\s+h\d+:\S+$/;
const RELEASE = /^(?:go)?(\d+\.\d+)(?:(\.\d+)|(beta|rc)(\d+))?(?:[-+].*)?$/;

export function readGoMod(source: ManifestFile): ParsedManifest {
  const mod = parseGoMod(source);
  // An empty go.mod is a common way to keep a folder out of the module around it.
  if (mod.module === undefined && mod.requires.length > 0) throw truncatedError(source, "it has no module line");
  const selected = new Map<string, GoModule>();
  for (const required of mod.requires) selectHighest(selected, required);
  const language = /^\d+\.\d+/.exec(mod.go?.version ?? "")?.[0] ?? "1.16";
  const sumPath = sibling(source, "go.mod", "go.sum");
  if (sumPath && SEMVER.compare(language, COMPLETE_SINCE) < 0) {
    const targets = new Set([...mod.replacements.values()].map((target) => target?.name));
    for (const [name, summed] of parseGoSum(readManifestFile(sumPath, source.budget)))
      if (!selected.has(name) && !targets.has(name)) selected.set(name, { ...summed, direct: false });
    // go.sum has the replacement of an unlisted module, and not the module.
    for (const [key, target] of mod.replacements)
      if (target && !selected.has(key.split(" ")[0] ?? "")) selected.set(` ${key}`, { ...target, direct: false });
  }
  const modules = [...selected.values()].flatMap((module) => {
    const key = [`${module.name} ${module.version}`, module.name].find((one) => mod.replacements.has(one));
    const replacement = key === undefined ? module : mod.replacements.get(key);
    return replacement ? toEntry({ ...replacement, direct: module.direct }) : [];
  });
  return { entries: [...modules, ...toolchainEntries(mod)], root: { name: mod.module, version: undefined } };
}

export function readGoSum(source: ManifestFile): ParsedManifest {
  const modPath = sibling(source, "go.sum", "go.mod");
  if (modPath) return readGoMod(readManifestFile(modPath, source.budget));
  return { entries: [...parseGoSum(source).values()].map(toEntry) };
}

function sibling({ path }: ManifestFile, own: string, other: string): string | undefined {
  const found = join(dirname(path), other);
  return basename(path) === own && existsSync(found) ? found : undefined;
}

function toEntry({ version, ...module }: GoModule): ManifestEntry {
  // Until `go mod tidy` has run, a version may be a branch or a commit.
  return { ecosystem: "golang", ...module, version: GO_VERSION.test(version) ? version : undefined };
}

/** Go builds with the highest version that anything requires. */
function selectHighest(selected: Map<string, GoModule>, module: GoModule): void {
  const other = selected.get(module.name);
  if (!other || SEMVER.compare(module.version, other.version) > 0) selected.set(module.name, module);
}

/** A `/go.mod` line only shows that a version's requirements were read, and not that its code was downloaded. */
function parseGoSum(source: ManifestFile): Map<string, GoModule> {
  const selected = new Map<string, GoModule>();
  for (const [number, line] of readLines(source)) {
    if (line.trim() === "") continue;
    const [, name, version, isRequirementsOnly] = SUM.exec(line.trim()) ?? [];
    if (name === undefined || version === undefined) throw errorAtLine(source.path, number, "not valid in a go.sum");
    if (isRequirementsOnly) continue;
    const locator = `${source.path}:${number}`;
    selectHighest(selected, { name: keepText(source, name), version: keepText(source, version), locator });
    checkEntryCount(selected.size);
  }
  return selected;
}

/** OSV's names for the standard library and the go command. `go 1.22` names a language version, and no release. */
function toolchainEntries({ go, toolchain }: GoMod): ManifestEntry[] {
  const releases = [go, toolchain].flatMap((line) => {
    const [, minor, patch, stage, count] = RELEASE.exec(line?.version ?? "") ?? [];
    if (stage) return `${minor}.0-${stage}.${count}`;
    return patch || (minor && line === toolchain) ? `${minor}${patch ?? ".0"}` : [];
  });
  const locator = (toolchain ?? go)?.locator;
  if (locator === undefined) return [];
  const version = releases.sort(SEMVER.compare).at(-1);
  return ["stdlib", "toolchain"].map((name) => ({ ecosystem: "golang", name, version, direct: true, locator }));
}
