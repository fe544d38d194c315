import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { cannotRead } from "../../../base/files/mod.ts";
import type { SecopsError } from "../../../base/mod.ts";
import type { Skip } from "../../../contracts/mod.ts";
import { groupPairs } from "../dependency-roles.ts";
import {
  checkEntryCount,
  errorAtLine,
  MANIFEST_LIMITS,
  type ManifestEntry,
  type ManifestFile,
  type ParsedManifest,
  quoteSafely,
} from "../manifest.ts";
import { normaliseName } from "../normalise.ts";
import { keepText, readManifestFile } from "../read-file.ts";
import { logicalLines, parseRequirement } from "./requirement-lines.ts";

/**
 * The names of the files that may be included. Any word parses as a requirement, so a hostile file could otherwise
 * include a file with a token in it and have that recorded.
 */
const INCLUDABLE = /\.(?:txt|in|pip|lock)$|(?:requirements|constraints)[^/]*(?:\/[^/]+)?$/i;

/** A requirements or constraints file, with those that it includes. A constraint pins a package but adds none. */
export function readRequirements(top: ManifestFile): ParsedManifest {
  const wanted: ManifestEntry[] = [];
  const constraints: ManifestEntry[] = [];
  const skipped: Skip[] = [];
  const queue = [{ source: top, constrains: false }];
  const seen = new Set([`false ${realpathSync(top.path)}`]);
  let size = top.length;
  let lines = 0;
  for (const { source, constrains } of queue) {
    for (const [line, text] of logicalLines(source)) {
      const errorHere = (problem: string): SecopsError => errorAtLine(source.path, line, problem);
      checkEntryCount(++lines);
      const locator = `${source.path}:${line}`;
      const item = parseRequirement(text);
      if (item.kind === "unread") skipped.push({ locator, reason: item.reason });
      if (item.kind === "package") {
        (constrains ? constraints : wanted).push({
          ecosystem: "pypi",
          name: keepText(top, item.name),
          version: item.version && keepText(top, item.version),
          locator,
        });
      }
      if (item.kind !== "include") continue;
      if (item.target.includes("://")) {
        skipped.push({ locator, reason: "it includes a URL, which is not fetched" });
        continue;
      }
      const included = includedPath(source, item.target, errorHere);
      const key = `${item.constrains} ${realpathSync(included)}`;
      if (seen.has(key)) continue;
      seen.add(key);
      if (queue.length > MANIFEST_LIMITS.includes)
        throw errorHere(`it includes more than ${MANIFEST_LIMITS.includes} files`);
      const next = { ...readManifestFile(included), head: "" };
      size += next.length;
      if (size > MANIFEST_LIMITS.mib * 2 ** 20)
        throw errorHere(`with its includes it is larger than ${MANIFEST_LIMITS.mib} MiB`);
      queue.push({ source: next, constrains: item.constrains });
    }
  }
  if (wanted.length + skipped.length === 0) throw cannotRead(top.path, "it names no package");
  return { entries: applyPins(wanted, constraints), skipped };
}

function includedPath({ path }: ManifestFile, target: string, errorHere: (problem: string) => SecopsError): string {
  const included = resolve(dirname(path), target.replaceAll("\\", "/"));
  let real: string;
  try {
    real = realpathSync(included);
  } catch {
    throw errorHere(`it includes ${quoteSafely(target)}, which cannot be found`);
  }
  if (!INCLUDABLE.test(real))
    throw errorHere(`it includes ${quoteSafely(target)}, which is not named like a requirements file`);
  return included;
}

/** A range takes the version that another line, or a constraint, pins. */
function applyPins(wanted: ManifestEntry[], constraints: ManifestEntry[]): ManifestEntry[] {
  const normalisedName = ({ name }: ManifestEntry): string => normaliseName("pypi", name) ?? "";
  const unpinned = new Map(wanted.filter(({ version }) => !version).map((entry) => [normalisedName(entry), entry]));
  const exact = (entries: ManifestEntry[]): Map<string, ManifestEntry[]> =>
    groupPairs(
      entries
        .values()
        .filter((entry) => entry.version && unpinned.has(normalisedName(entry)))
        .map((entry) => [normalisedName(entry), entry] as const),
    );
  const [own, constrained] = [exact(wanted), exact(constraints)];
  return [
    ...wanted.filter(({ version }) => version),
    ...[...unpinned].flatMap(([key, entry]) => (own.has(key) ? [] : (constrained.get(key) ?? [entry]))),
  ];
}

/**
 * Whether text of unknown format is a requirements file: it pins or includes something, and most of its lines parse.
 */
export function looksLikeRequirements(source: ManifestFile): boolean {
  if (!/^(?:[a-z\d][\w.-]*(?:\[[\w ,.-]*\])? *[=<>~]=|-r )/im.test(source.head)) return false;
  let balance = 0;
  for (const [line, text] of logicalLines(source)) {
    if (line > 1000 && balance !== 0) break;
    balance += parseRequirement(text).kind === "unread" ? -1 : 1;
  }
  return balance > 0;
}
