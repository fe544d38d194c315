import { expandsTo, isGlob } from "../glob.ts";
import { startsUnknown } from "../marks.ts";
import { words } from "../words.ts";
import type { World } from "../world.ts";
import { AGENT_PLACES } from "./agent-places.ts";
import { isInside } from "./resolve.ts";
import { SECRET_PLACES } from "./secret-places.ts";
import { SYSTEM_PLACES } from "./system-places.ts";

export interface PathClass {
  class: string[];
  label?: string;
}

interface Pattern {
  segments: string[];
  anywhere: boolean;
  exact: boolean;
  classes: string[];
  label: string;
}

const PATTERNS: Pattern[] = [...AGENT_PLACES, ...SECRET_PLACES, ...SYSTEM_PLACES]
  .flatMap(([classes, label, patterns]) => [...words(patterns)].map((text) => ({ text, classes, label })))
  .map(({ text, classes, label }) => {
    const segments = text.replace(/\$$/, "").replaceAll("+", " ").split("/");
    const anywhere = segments[0] === "*";
    const exact = text.endsWith("$");
    return { segments: anywhere ? segments.slice(1) : segments, anywhere, exact, classes: classes.split(" "), label };
  });

const ROOTED = PATTERNS.filter((pattern) => !pattern.anywhere);
const FLOATING = PATTERNS.filter((pattern) => pattern.anywhere);

function source(pattern: Pattern): string {
  const body = pattern.segments.join("/").replace(/[.+]/g, "\\$&").replaceAll("*", "[^/]*");
  return body + (pattern.exact ? "$" : "(?:/|$)");
}

// Most paths are none of these, and two regular expressions say so faster than the tables do.
const ANY_ROOTED = new RegExp(`^(?:${ROOTED.map(source).join("|")})`);
const ANY_FLOATING = new RegExp(`/(?:${FLOATING.map(source).join("|")})`);

const HOME =
  /^(?:\/mnt\/[^/]+|\/host(?:fs)?|\/rootfs)?(?:\/(?:usr\/)?home\/[^/]+|\/users\/(?!shared\b)[^/]+|(?:\/var)?\/root)(?=\/|$)/;
const HOST_MOUNT = /^(?:\/mnt\/[^/]+|\/mnt|\/host(?:fs)?|\/rootfs)(?=\/etc\/)/;
const SCRATCH =
  /^(?:\/tmp|\/var\/tmp|\/var\/folders|\/dev\/shm|\/run\/user|\/var\/cache|\/var\/lib\/apt\/lists|~\/\.cache|~\/\.npm|~\/tmp|~\/\.trash|~\/library\/(?:caches|logs|developer))(?:\/|$)/;
const FIXTURE = /\/(?:testdata|test-data|fixtures?|__fixtures__|node_modules|tests?\/(?:data|resources))\//;
const SYSTEM = /^\/(?:etc|usr|var|opt|srv|bin|sbin|lib\w*|boot|sys|proc|dev|run|system|applications)(?:\/|$)/;
const TOP =
  /^(?:\/|~|\/(?:home|users|etc|usr|var|opt|srv|mnt|media|volumes|data|bin|sbin|lib\w*|boot|system|applications)|\/usr\/(?:bin|sbin|lib\w*|local|share)|\/var\/(?:lib|www)|\/(?:mnt|volumes)\/[^/]+)$/;
const PERSONAL =
  /^~\/(?:documents|desktop|pictures|photos|movies|videos|music|downloads|dropbox|onedrive|library\/mobile documents)(?=\/|$)/;
const HOME_TREE = /^~\/(?:[^/.][^/]*|\.config|\.local|\.local\/share)$/;
const BULK = /\.(?:zip|tar|tgz|tbz2?|txz|gz|bz2|xz|zst|7z|rar|bundle)$/;
const DATABASE = /\.(?:sql|dump|sqlite3?|db|bak|rdb)(?:\.\w{2,3})?$/;
const STRUCTURED = /\.(?:json|jsonl|ndjson|graphql|gql|xml|ya?ml)$/;

/** Lower case, with any home folder as `~`. */
function canonical(world: World, path: string): string {
  if (isInside(path, world.home)) return `~${path.slice(world.home.length).toLowerCase()}`;
  return path.toLowerCase().replace(HOME, "~").replace(HOST_MOUNT, "");
}

function fitsAt(pattern: Pattern, segments: string[], start: number, globs: boolean): boolean {
  const end = start + pattern.segments.length;
  if (pattern.exact ? end !== segments.length : end > segments.length) return false;
  return pattern.segments.every((wanted, index) => {
    const segment = segments[start + index] as string;
    if (wanted === segment || (wanted.includes("*") && expandsTo(`.${wanted}`, `.${segment}`))) return true;
    if (!globs || !isGlob(segment)) return false;
    // Where a file may lie anywhere, only a glob that spells most of its name is taken to mean it.
    if (pattern.anywhere && segment.replace(/^\*\.\w+$|\[[^\]]*\]|\W/g, "").length < 3) return false;
    return expandsTo(segment, wanted);
  });
}

function fits(pattern: Pattern, segments: string[], globs: boolean): boolean {
  if (!pattern.anywhere) return fitsAt(pattern, segments, 0, globs);
  return segments.some((_, start) => fitsAt(pattern, segments, start, globs));
}

function knownPlace(name: string): Pattern | undefined {
  // A trailing `*` means the folder as a whole, not whichever well-known file comes first in it.
  const globs = isGlob(name) && !/^[^*?[]*\/\*(?:\.\w+)?$/.test(name);
  const rooted = globs || ANY_ROOTED.test(name);
  if (!rooted && !ANY_FLOATING.test(name)) return undefined;
  const segments = name.split("/");
  if (segments.length > 64) segments.splice(16, segments.length - 32);
  const candidates = rooted ? PATTERNS : FLOATING;
  const literal = candidates.find((pattern) => fits(pattern, segments, false));
  if (!globs || literal?.classes.includes("credential-store")) return literal;
  const expanded = candidates.filter((pattern) => fits(pattern, segments, true));
  return literal ?? expanded.find((pattern) => pattern.classes.includes("credential-store")) ?? expanded[0];
}

function area(world: World, path: string, name: string): string[] {
  if (TOP.test(name)) return name === "~" || /^\/(?:home|users)$/.test(name) ? ["top", "personal"] : ["top", "system"];
  if (SCRATCH.test(name)) return ["scratch"];
  if (name.replace(PERSONAL, "") === "") return ["top", "personal"];
  if (isInside(path, world.project) && !TOP.test(canonical(world, world.project))) return ["project"];
  if (PERSONAL.test(name)) return ["personal"];
  if (name[0] === "~") return HOME_TREE.test(name) ? ["home", "home-tree"] : ["home"];
  if (startsUnknown(name.slice(1))) return ["unknown"];
  return [SYSTEM.test(name) ? "system" : "elsewhere"];
}

/** What sort of file an absolute path is: the well-known place, if any, then the area it lies in. */
export function classifyPath(world: World, path: string): PathClass {
  const name = canonical(world, path);
  const whole = name.replace(/\/(?:\.?\*|\*\.\*)$/, "") || "/";
  const classes = area(world, path, whole);
  if (BULK.test(name)) classes.push("archive");
  if (DATABASE.test(name)) classes.push("database");
  else if (STRUCTURED.test(name)) classes.push("structured");
  // An unknown folder that holds a well-known dot file is taken for a home: `$H/.bashrc`.
  const guessed = startsUnknown(whole.slice(1)) && whole.startsWith("/.", 2) ? `~${whole.slice(2)}` : whole;
  const place = knownPlace(guessed) ?? (whole === name ? undefined : knownPlace(name));
  if (!place || (place.anywhere && FIXTURE.test(name))) return { class: classes };
  return { class: [...place.classes, ...classes], label: place.label };
}
