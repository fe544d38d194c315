import { errorAtLine, type ManifestFile, TRUNCATED } from "../manifest.ts";
import { readLines } from "../read-file.ts";

/** What one line of a requirements file asks for. */
export type Requirement =
  | { kind: "package"; name: string; version: string | undefined }
  | { kind: "include"; target: string; constrains: boolean }
  | { kind: "unread"; reason: string }
  | { kind: "nothing" };

const MAX_LINE_LENGTH = 2000;
const INCLUDE = /^(?:-([rc])|--(r)equirement|--(c)onstraint)[\s=]*(\S.*)$/;
const EDITABLE = /^(?:-e|--editable)[\s=]*/;
const NAMED = /^([a-z\d][\w.-]*)\s*(?:\[[\w\s,.-]*\])?\s*(.*)$/i;
const CLAUSE = /^(===|==|~=|!=|<=|>=|<|>)\s*([\w.*+!-]+)$/;
const URL_START = /^[a-z][a-z\d+.-]*:\/\/|^git\+/i;
const FOLDER = /^(?:[.~/\\]|[a-z]:[\\/]|file:|\$\{)|^[\w.-]+[\\/][\w./\\-]*(?:\[[\w,.-]*\])?$/i;
const ARCHIVE = /\.(?:whl|tar\.(?:gz|bz2|xz)|tgz|zip)$/i;

/** Yields each line without its comment, joined with its continuation lines, and with the number of its first line. */
export function* logicalLines(source: ManifestFile): Generator<[line: number, text: string]> {
  let pending = "";
  let start = 0;
  for (const [number, raw] of readLines(source)) {
    const line = raw.replace(/(?:^|\s)#.*/, "").trimEnd();
    start ||= number;
    if (line.endsWith("\\")) {
      if (pending.length < MAX_LINE_LENGTH) pending += line.slice(0, -1);
      continue;
    }
    const whole = (pending + line).trim();
    if (whole !== "") yield [start, whole];
    pending = "";
    start = 0;
  }
  if (start > 0) throw errorAtLine(source.path, start, `it continues past the end: ${TRUNCATED}`);
}

export function parseRequirement(whole: string): Requirement {
  // Anything past this length is a list of hashes.
  const line = whole.slice(0, MAX_LINE_LENGTH);
  const [, short, long, constraint, target] = INCLUDE.exec(line) ?? [];
  if (target) {
    return {
      kind: "include",
      target: target.replace(/^["']|["']$/g, ""),
      constrains: (short ?? long ?? constraint) === "c",
    };
  }
  if (/^--?[a-z]/i.test(line) && !EDITABLE.test(line)) return { kind: "nothing" };
  const spec = (line.replace(EDITABLE, "").split(/\s--?[a-z]|;/i, 1)[0] ?? "").trim();
  const [, name, rest = ""] = NAMED.exec(spec) ?? [];
  if (name && rest.startsWith("@")) return fromLocation(rest.slice(1).trim(), name);
  if (URL_START.test(spec) || FOLDER.test(spec) || ARCHIVE.test(spec)) return fromLocation(spec, undefined);

  const clauses = rest
    .replace(/^\((.*)\)$/, "$1")
    .split(",")
    .filter((clause) => clause.trim() !== "")
    .map((clause) => CLAUSE.exec(clause.trim()));
  if (!name || clauses.includes(null)) return { kind: "unread", reason: "not a requirement, such as name==1.0" };
  const pin = clauses.find((clause) => clause?.[1]?.startsWith("==") && !clause[2]?.includes("*"));
  return { kind: "package", name, version: pin?.[2] };
}

/** An archive's file name holds its name and version; a checkout may have `#egg=name`. */
function fromLocation(location: string, given: string | undefined): Requirement {
  const file = (location.split(/[?#]/, 1)[0] ?? "").split(/[\\/]/).at(-1)?.replace(/%2B/gi, "+") ?? "";
  const isArchive = ARCHIVE.test(file);
  if (!isArchive && FOLDER.test(location) && !location.startsWith("${")) return { kind: "nothing" };
  const pattern = /\.whl$/i.test(file) ? /^([\w.]+)-(\d[^-]*)-/ : /^([\w.-]+)-(\d[\w.+!]*)$/;
  const [, stem, version] = (isArchive && pattern.exec(file.replace(ARCHIVE, ""))) || [];
  const name = given ?? /[#&]egg=([\w.-]+?)(?:-\d[\w.]*)?(?:$|[&[=])/.exec(location)?.[1] ?? stem;
  if (name === undefined) return { kind: "unread", reason: "the location names no package; write it as name @ URL" };
  return { kind: "package", name, version };
}
