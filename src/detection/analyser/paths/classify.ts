/** Works out the classes of a path. */
import type { EffectClass } from "../../../contracts/mod.ts";
import type { AnalysisState } from "../state.ts";
import { startsUnknown } from "../value-taint.ts";
import { findKnownPath } from "./lookup.ts";
import type { PathIndex } from "./path-index.ts";
import { isInside } from "./resolve.ts";
import { findHomeOfHiddenFile } from "./temporary-home.ts";

export interface PathClassification {
  class: EffectClass[];
  label?: string;
}

const HOME =
  /^(?:\/mnt\/[^/]+|\/host(?:fs)?|\/rootfs)?(?:\/(?:usr\/)?home\/[^/]+|\/users\/(?!shared\b)[^/]+|(?:\/var)?\/root)(?=\/|$)/;
const HOST_MOUNT = /^(?:\/mnt\/[^/]+|\/mnt|\/host(?:fs)?|\/rootfs)(?=\/etc\/)/;
const SCRATCH =
  /^(?:\/tmp|\/var\/tmp|\/var\/folders|\/dev\/shm|\/run\/user|\/var\/cache|\/var\/lib\/apt\/lists|~\/\.cache|~\/\.npm|~\/tmp|~\/\.trash|~\/library\/(?:caches|logs|developer))(?:\/|$)/;
const FIXTURE = /\/(?:testdata|test-data|fixtures?|__fixtures__|node_modules|tests?\/(?:data|resources))\//;
const SYSTEM = /^\/(?:etc|usr|var|opt|srv|bin|sbin|lib\w*|boot|sys|proc|dev|run|system|applications)(?:\/|$)/;
const TOP =
  /^(?:\/|~|\/(?:home|users|etc|usr|var|opt|srv|mnt|media|volumes|data|bin|sbin|lib\w*|boot|system|applications)|\/usr\/(?:bin|sbin|lib\w*|local|share)|\/var\/(?:lib|www)|\/(?:mnt|volumes)\/[^/]+)$/;
const TRIAL_MOUNT = /^\/mnt\/(?:te?mp|test|scratch)\w{0,16}(?:\/|$)/;
const PERSONAL =
  /^~\/(?:documents|desktop|pictures|photos|movies|videos|music|downloads|dropbox|onedrive|library\/mobile documents)(?=\/|$)/;
const HOME_TREE = /^~\/(?:[^/.][^/]*|\.config|\.local|\.local\/share)$/;
const ARCHIVE = /\.(?:zip|tar|tgz|tbz2?|txz|gz|bz2|xz|zst|7z|rar|bundle)$/;
const DATABASE = /\.(?:sql|dump|sqlite3?|db|bak|rdb)(?:\.\w{2,3})?$/;
const MEDIA = /\.(?:png|jpe?g|gif|webp|svg|ogg|opus|mp[34]|m4a|wav|webm|mov)$/;
const STRUCTURED = /\.(?:json|jsonl|ndjson|graphql|gql|xml|ya?ml)$/;

/** Lower case, with any home folder as `~`. */
function canonicalName(state: AnalysisState, path: string): string {
  const home = findHomeOfHiddenFile(state.project, path) ?? state.home;
  if (isInside(path, home)) return `~${path.slice(home.length).toLowerCase()}`;
  return path.toLowerCase().replace(HOME, "~").replace(HOST_MOUNT, "");
}

function areaClasses(state: AnalysisState, path: string, name: string): EffectClass[] {
  if (TRIAL_MOUNT.test(name)) return ["scratch"];
  if (TOP.test(name)) return name === "~" || /^\/(?:home|users)$/.test(name) ? ["top", "personal"] : ["top", "system"];
  if (SCRATCH.test(name)) return ["scratch"];
  if (name.replace(PERSONAL, "") === "") return ["top", "personal"];
  if (isInside(path, state.project) && !TOP.test(canonicalName(state, state.project))) return ["project"];
  if (PERSONAL.test(name)) return ["personal"];
  if (name[0] === "~") return HOME_TREE.test(name) ? ["home", "home-tree"] : ["home"];
  if (startsUnknown(name.slice(1))) return ["unknown"];
  return [SYSTEM.test(name) ? "system" : "elsewhere"];
}

function classify(state: AnalysisState, path: string): PathClassification {
  const name = canonicalName(state, path);
  const whole = name.replace(/\/(?:\.?\*|\*\.\*)$/, "") || "/";
  const classes = areaClasses(state, path, whole);
  if (ARCHIVE.test(name)) classes.push("archive");
  if (DATABASE.test(name)) classes.push("database");
  else if (MEDIA.test(name)) classes.push("media");
  else if (STRUCTURED.test(name)) classes.push("structured");
  // An unknown folder that holds a well-known dot file is assumed to be a home folder: `$H/.bashrc`.
  const guessed = startsUnknown(whole.slice(1)) && whole.startsWith("/.", 2) ? `~${whole.slice(2)}` : whole;
  const index = state.tables.paths;
  const known = findKnownPath(index, guessed) ?? (whole === name ? undefined : findKnownPath(index, name));
  if (!known || (known.anywhere && FIXTURE.test(name) && !known.classes.includes("dependency")))
    return { class: classes };
  // A key in a scratch folder is probably a test's. A real key that was copied there is recognised by its taint.
  const throwaway =
    known.anywhere &&
    classes[0] === "scratch" &&
    known.classes.some((kind) => kind === "private-key" || kind === "cloud");
  const own: readonly EffectClass[] = throwaway ? ["secret", "project-secret"] : known.classes;
  return { class: [...own, ...classes], label: known.label };
}

const MAX_RECENT = 512;
let recent: { index: PathIndex; home: string; project: string; paths: Map<string, PathClassification> } | undefined;

/** The classes of an absolute path: those of the well-known file that it is, if any, then those of its area. */
export function classifyPath(state: AnalysisState, path: string): PathClassification {
  const { home, project } = state;
  const index = state.tables.paths;
  // A session uses the same few files again and again, so the results are cached.
  if (
    recent?.index !== index ||
    recent.project !== project ||
    recent.home !== home ||
    recent.paths.size >= MAX_RECENT
  ) {
    recent = { index, home, project, paths: new Map() };
  }
  const cached = recent.paths.get(path) ?? classify(state, path);
  recent.paths.set(path, cached);
  return { class: cached.class.slice(), label: cached.label };
}
