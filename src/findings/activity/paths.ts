/** Paths as people type them, and matching stored ones against them. */
import { type Dictionary, findEntries, findHome, findNearby, normalisePath, restAfter } from "./blocks/mod.ts";

const [SLASH, TILDE] = [0x2f, 0x7e];

/** One way in which a typed path may be stored. It covers what lies under it too. */
export interface PathPattern {
  /** Where `path` must start: at the root, after any home folder, after `~`, or after any folder. */
  after: "root" | "home" | "tilde" | "any";
  /** From a slash on, or empty. `*` stands for any part of one name. */
  path: string;
  /** It holds only for the sessions whose home this accepts. A session's home may be unknown. */
  isHome?(home: string | undefined): boolean;
}

/** With `~` for `$HOME`, and for the home of any user at all. */
export function spellPath(typed: string): string {
  return normalisePath(typed.replace(/^(?:\$HOME|\$\{HOME\}|\/(?:home|Users)\/\*)(?=\/|$)/, "~"));
}

/** `ownHome` is the user's. The shell puts it in the place of `~`, so it stands for every session's home. */
export function parsePath(typed: string, ownHome: string): PathPattern[] {
  const path = spellPath(typed).replace(/(?<=.)\/\*\*?$/, "");
  const user = /^~([\w.-]+)(?=\/|$)/.exec(path)?.[1];
  if (user !== undefined) {
    const homes = user === "root" ? ["/root"] : [`/home/${user}`, `/Users/${user}`];
    return homes.flatMap((home) => parsePath(path.replace(`~${user}`, home), ownHome));
  }
  const inAnyHome = restAfter(path, "~");
  if (inAnyHome !== undefined) return [{ after: "home", path: inAnyHome }];
  if (!path.startsWith("/")) return [{ after: "any", path: `/${path.replace(/^\*\*?\//, "")}` }];
  const literal: PathPattern = { after: "root", path: path === "/" ? "" : path };
  const inOwnHome = ownHome === "/" ? undefined : restAfter(path, ownHome);
  if (inOwnHome !== undefined) return [literal, { after: "home", path: inOwnHome }];
  const home = findHome(path);
  if (home !== undefined) {
    return [literal, { after: "tilde", path: path.slice(home.length), isHome: (other = home) => other === home }];
  }
  // A folder such as /home holds whole homes.
  const holdsHome = (other = ownHome): boolean => restAfter(other, path) !== undefined;
  const mayHoldHome = holdsHome() || findHome(`${literal.path}/user`) !== undefined;
  return mayHoldHome ? [literal, { after: "tilde", path: "", isHome: holdsHome }] : [literal];
}

/** Has a 1 for each file of a block that the pattern covers. */
export function findPaths(files: Dictionary, { after, path }: PathPattern): Uint8Array | undefined {
  const { bytes } = files;
  function startsWell(at: number, start: number): boolean {
    if (after === "any") return true;
    if (after === "root") return at === start;
    if (bytes[start] === TILDE) return at === start + 1;
    return after === "home" && homeLength(start, at) === at - start;
  }
  function homeLength(start: number, end: number): number | undefined {
    const home = findHome(bytes.toString("utf8", start, end));
    return home === undefined ? undefined : Buffer.byteLength(home);
  }

  if (path === "") return findUnderFolder(files, after, homeLength);
  // In any folder, `*.pem` is wherever `.pem` is, which is far quicker to find than a slash.
  const wanted = after === "any" ? path.replace(/^\/\*+(?=[^/*])/, "") : path;
  const [text = Buffer.alloc(0), ...afterStars] = wanted.split(/\*+/).map((part) => Buffer.from(part));
  return findEntries(files, text, {
    accept: (at, start, end) => endsWell(bytes, afterStars, at + text.length, end) && startsWell(at, start),
  });
}

function endsName(bytes: Buffer, at: number, end: number): boolean {
  return at === end || (at < end && bytes[at] === SLASH);
}

/** Whether the parts follow, each after any part of a name, and then a name ends. */
function endsWell(bytes: Buffer, parts: Buffer[], from: number, end: number): boolean {
  let at = from;
  for (let next = 0; next < parts.length; next++) {
    const part = parts[next] as Buffer;
    const isLast = next === parts.length - 1;
    while (findNearby(bytes, part, at, at + 1) < 0 || (isLast && !endsName(bytes, at + part.length, end))) {
      if (at >= end || bytes[at++] === SLASH) return false;
    }
    at += part.length;
  }
  return endsName(bytes, at, end);
}

/** Everything under the root, or under a home. */
function findUnderFolder(
  { bytes, lengths }: Dictionary,
  after: PathPattern["after"],
  homeLength: (start: number, end: number) => number | undefined,
): Uint8Array {
  const found = new Uint8Array(lengths.length);
  for (let entry = 0, start = 0; entry < lengths.length; entry++) {
    const end = start + (lengths[entry] as number);
    const isFound =
      bytes[start] === TILDE ? after !== "root" : after === "root" || (after === "home" && homeLength(start, end));
    if (isFound) found[entry] = 1;
    start = end;
  }
  return found;
}
