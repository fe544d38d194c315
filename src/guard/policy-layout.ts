/**
 * How an export is laid out, so that the hook parses only the rules and packages that its one event needs. The file is
 * ordinary JSON, which any release can read whole. Its first line holds a checksum of the rest. Each rule and package is
 * on a line of its own, which starts with what it is looked up by. There is no other line break.
 *
 * The checksum is not a defence. It tells a file that is as we wrote it from one that needs checking. Unlike the rest of
 * the guard, this needs Bun.
 */
import { type Fields, lazy } from "../base/mod.ts";
import type { DeniedPackage, Rule } from "../contracts/mod.ts";
import {
  createLazyDetector,
  effectKindsOf,
  indexPackages,
  normalisePackageName,
  type PackageLookup,
} from "../detection/engine/mod.ts";
import { type ActivePolicy, activatePolicy, type GuardPolicy } from "./policy-file.ts";

/** Raise it if the layout or the normalising of names changes. Earlier files are then read whole. */
const LAYOUT = 2;
const [LIST_START, LIST_END] = ["[\n", "\n]"];
const ANY_KIND = "*";
/** Parsing all the packages costs about as much as searching them this many times. */
const SEARCHES_BEFORE_PARSING = 32;

function firstLine(rest: string | Uint8Array): string {
  return `{"checksum":"${LAYOUT}-${Bun.hash.crc32(rest)}",\n`;
}

function layOutList(items: object[]): string {
  return LIST_START + items.map((item) => JSON.stringify(item)).join(",\n") + LIST_END;
}

function withNormalName({ ecosystem, name, ...rest }: DeniedPackage): DeniedPackage {
  return { name: normalisePackageName(ecosystem, name), ecosystem, ...rest };
}

/** A rule that was read from an export has `kinds` already. */
function withKinds({ kinds: _, ...rule }: Rule & { kinds?: string }): object {
  return { kinds: effectKindsOf(rule)?.join(" ") ?? ANY_KIND, ...rule };
}

function layOutFields(fields: object): string {
  const present = Object.entries(fields).filter(([, value]) => value !== undefined);
  return present.map(([name, value]) => `${JSON.stringify(name)}:${layOutValue(name, value)}`).join();
}

function layOutValue(name: string, value: unknown): string {
  if (name === "policy" || name === "malicious") return `{${layOutFields(value as Fields)}}`;
  if (name === "rules") return layOutList((value as Rule[]).map(withKinds));
  const isPackages = name === "deniedPackages" || name === "packages";
  return isPackages ? layOutList((value as DeniedPackage[]).map(withNormalName)) : JSON.stringify(value);
}

/** The text of the file. A malformed policy gets no checksum, so that whoever reads it finds the fault. */
export function layOutPolicy(file: GuardPolicy): string {
  try {
    activatePolicy(file);
    const rest = `${layOutFields(file)}}`;
    return firstLine(rest) + rest;
  } catch {
    return JSON.stringify(file);
  }
}

/** What follows the checksum, if that is right. */
export function checkedPart(bytes: Buffer): Buffer | undefined {
  const start = bytes.indexOf("\n") + 1;
  const rest = bytes.subarray(start);
  return bytes.toString("utf8", 0, start) === firstLine(rest) ? rest : undefined;
}

function parseLine<T>(line: string): NonNullable<T> {
  return JSON.parse(line.endsWith(",") ? line.slice(0, -1) : line);
}

function searchRules(list: Buffer): (kind: string) => Rule[] {
  const text = lazy(() => list.toString());
  const found = new Map<string, Rule[]>();
  return (kind) => {
    const lines = () => text().match(new RegExp(`\\n\\{"kinds":"[^"]*(?:${kind}|[${ANY_KIND}])[^\\n]*`, "g")) ?? [];
    const rules = found.get(kind) ?? lines().map(parseLine<Rule>);
    found.set(kind, rules);
    return rules;
  };
}

function searchList(list: Buffer, name: string): DeniedPackage[] {
  const start = `\n{"name":${JSON.stringify(name)},`;
  const found: DeniedPackage[] = [];
  for (let at = list.indexOf(start); at >= 0; at = list.indexOf(start, at + 1)) {
    found.push(parseLine(list.toString("utf8", at, list.indexOf("\n", at + 1))));
  }
  return found;
}

function searchPackages(lists: Buffer[]): PackageLookup {
  const index = lazy(() => indexPackages(lists.flatMap((list) => JSON.parse(list.toString()))));
  let searches = 0;
  return (ecosystem, name) => {
    if (++searches > SEARCHES_BEFORE_PARSING) return index()(ecosystem, name);
    return lists.flatMap((list) => searchList(list, name)).filter((entry) => entry.ecosystem === ecosystem);
  };
}

/** Undefined unless the file is just as `layOutPolicy` made it. */
export function activateLaidOutPolicy(bytes: Buffer): ActivePolicy | undefined {
  let rest = checkedPart(bytes);
  if (!rest) return undefined;
  const packages: Buffer[] = [];
  let rules = rest.subarray(0, 0);
  let others = "{";
  for (let start = rest.indexOf(LIST_START); start >= 0; start = rest.indexOf(LIST_START)) {
    const end = rest.indexOf(LIST_END, start) + LIST_END.length;
    if (end <= start + 1) return undefined;
    others += `${rest.toString("utf8", 0, start)}[]`;
    if (others.endsWith('"rules":[]')) rules = rest.subarray(start, end);
    else packages.push(rest.subarray(start, end));
    rest = rest.subarray(end);
  }
  const { settings, policy }: GuardPolicy = JSON.parse(others + rest.toString());
  const lookup = { rules: searchRules(rules), packages: searchPackages(packages) };
  return { settings, detector: createLazyDetector(policy, lookup) };
}
