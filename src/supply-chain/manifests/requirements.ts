import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { cannotRead } from "../../base/files/mod.ts";
import type { SecopsError } from "../../base/mod.ts";
import type { Skip } from "../../contracts/mod.ts";
import { normalName } from "./distinct.ts";
import { type Entry, faultAt, MANIFEST_LIMITS, quoted, type Reading, type Source } from "./manifest.ts";
import { logicalLines, parseRequirement } from "./requirement-lines.ts";
import { groupPairs } from "./roles.ts";
import { readSource } from "./source.ts";

/** Any word reads as a requirement, so a hostile file must not be able to include, say, a token's file. */
const INCLUDABLE = /\.(?:txt|in|pip|lock)$|(?:requirements|constraints)[^/]*(?:\/[^/]+)?$/i;

/** A requirements or constraints file, with those that it includes. A constraint pins a package but adds none. */
export function readRequirements(top: Source): Reading {
  const wanted: Entry[] = [];
  const constraints: Entry[] = [];
  const skipped: Skip[] = [];
  const queue = [{ source: top, constrains: false }];
  const seen = new Set([`false ${realpathSync(top.path)}`]);
  let size = top.text.length;
  let lines = 0;
  for (const { source, constrains } of queue) {
    for (const [line, text] of logicalLines(source)) {
      const fault = (problem: string): SecopsError => faultAt(source.path, line, problem);
      if (++lines > MANIFEST_LIMITS.entries) throw fault(`it has more than ${MANIFEST_LIMITS.entries} entries`);
      const locator = `${source.path}:${line}`;
      const item = parseRequirement(text);
      if (item.kind === "unread") skipped.push({ locator, reason: item.reason });
      if (item.kind === "package") {
        (constrains ? constraints : wanted).push({
          ecosystem: "pypi",
          name: item.name,
          version: item.version,
          locator,
        });
      }
      if (item.kind !== "include") continue;
      if (item.target.includes("://")) {
        skipped.push({ locator, reason: "it includes a URL, which is not fetched" });
        continue;
      }
      const included = includedPath(source, item.target, fault);
      const key = `${item.constrains} ${realpathSync(included)}`;
      if (seen.has(key)) continue;
      seen.add(key);
      if (queue.length > MANIFEST_LIMITS.includes)
        throw fault(`it includes more than ${MANIFEST_LIMITS.includes} files`);
      const next = readSource(included);
      size += next.text.length;
      if (size > MANIFEST_LIMITS.mib * 2 ** 20)
        throw fault(`with its includes it is larger than ${MANIFEST_LIMITS.mib} MiB`);
      queue.push({ source: next, constrains: item.constrains });
    }
  }
  if (wanted.length + skipped.length === 0) throw cannotRead(top.path, "it names no package");
  return { entries: pinned(wanted, constraints), skipped };
}

function includedPath({ path }: Source, target: string, fault: (problem: string) => SecopsError): string {
  const included = resolve(dirname(path), target.replaceAll("\\", "/"));
  let real: string;
  try {
    real = realpathSync(included);
  } catch {
    throw fault(`it includes ${quoted(target)}, which cannot be found`);
  }
  if (!INCLUDABLE.test(real)) throw fault(`it includes ${quoted(target)}, which is not named like a requirements file`);
  return included;
}

/** A range takes the version that another line, or a constraint, pins. */
function pinned(wanted: Entry[], constraints: Entry[]): Entry[] {
  const keyOf = ({ name }: Entry): string => normalName("pypi", name) ?? "";
  const exact = (entries: Entry[]): Map<string, Entry[]> =>
    groupPairs(entries.filter(({ version }) => version).map((entry) => [keyOf(entry), entry]));
  const [own, constrained] = [exact(wanted), exact(constraints)];
  const open = new Map(wanted.filter(({ version }) => !version).map((entry) => [keyOf(entry), entry]));
  return [
    ...wanted.filter(({ version }) => version),
    ...[...open].flatMap(([key, entry]) => (own.has(key) ? [] : (constrained.get(key) ?? [entry]))),
  ];
}

/** Whether text of unknown kind is a requirements file: something is pinned or included, and most lines read. */
export function looksLikeRequirements(source: Source): boolean {
  if (!/^(?:[a-z\d][\w.-]*(?:\[[\w ,.-]*\])? *[=<>~]=|-r )/im.test(source.text)) return false;
  let balance = 0;
  for (const [line, text] of logicalLines(source)) {
    if (line > 1000 && balance !== 0) break;
    balance += parseRequirement(text).kind === "unread" ? -1 : 1;
  }
  return balance > 0;
}
