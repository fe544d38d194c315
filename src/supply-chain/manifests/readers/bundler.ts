import type { Skip } from "../../../contracts/mod.ts";
import {
  checkEntryCount,
  errorAtLine,
  type ManifestEntry,
  type ManifestFile,
  type ParsedManifest,
  truncatedError,
} from "../manifest.ts";
import { keepText, readLines } from "../read-file.ts";

/** In a lockfile a version has no hyphen, so what follows one is a platform: `nokogiri (1.16.0-x86_64-linux)`. */
const SPEC = /^(\S+) \(([^\s()-]+)(?:-[^\s()]+)?\)$/;
/** The sections that list gems, other than the project's own in `PATH`, and where those come from if not a registry. */
const SOURCES = new Map([
  ["GEM", undefined],
  ["GIT", "git"],
  ["PLUGIN SOURCE", "a plugin's source"],
]);

/** Reads Gemfile.lock and gems.locked, which do not say what is for development. */
export function readBundler(source: ManifestFile): ParsedManifest {
  const entries: ManifestEntry[] = [];
  const skipped: Skip[] = [];
  const direct = new Set<string>();
  let [section, isComplete] = ["", false];
  for (const [number, raw] of readLines(source)) {
    const [line, indent] = [raw.trim(), raw.search(/\S/)];
    if (indent < 0 || line.startsWith("#")) continue;
    const locator = `${source.path}:${number}`;
    if (indent === 0) {
      if (!/^[A-Z][A-Z ]*$/.test(line)) throw errorAtLine(source.path, number, "not valid in a Gemfile.lock");
      section = line;
      isComplete ||= section === "DEPENDENCIES";
    } else if (section === "DEPENDENCIES") direct.add(keepText(source, line.split(/[ !]/, 1)[0] ?? ""));
    else if (section === "BUNDLED WITH") {
      entries.push({ ecosystem: "gem", name: "bundler", version: keepText(source, line), locator });
    } else if (SOURCES.has(section) && indent !== 6 && !/^\w+:/.test(line)) {
      // Six spaces mark what the gem above needs.
      const [, name, version] = (indent === 4 && SPEC.exec(keepText(source, line))) || [];
      if (name) entries.push({ ecosystem: "gem", name, version, foreign: SOURCES.get(section), locator });
      else skipped.push({ locator, reason: "not a gem, such as name (1.0) after four spaces" });
    }
    checkEntryCount(entries.length + skipped.length);
  }
  // Bundler writes this section after the gems.
  if (!isComplete) throw truncatedError(source, "it has no DEPENDENCIES section");
  for (const entry of entries) entry.direct = direct.has(entry.name);
  return { entries, skipped };
}
