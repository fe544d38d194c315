/** Finds the indicators that a stored name may match, in a time that does not grow with the length of the list. */
import { findHome } from "./blocks/mod.ts";
import { addressOf, createHostMatcher, hostAndParents } from "./hosts.ts";
import type { Meaning, PackagePattern } from "./indicator.ts";
import type { Indicator } from "./indicator-list.ts";
import { type PathPattern, parsePath } from "./paths.ts";

export interface Candidate {
  indicator: Indicator;
  meaning: Meaning;
  isHome?: PathPattern["isHome"];
}

/** For each dimension that the list has anything for, the candidates of a name. */
export type IndicatorIndex = Map<"hosts" | "files" | "packages", (name: string) => Candidate[]>;

function add<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** PyPI and crates.io take `-` and `_` for the same. */
function packageKey({ ecosystem, name }: PackagePattern): string {
  const lower = name.toLowerCase();
  return `${ecosystem}:${ecosystem === "pypi" || ecosystem === "cargo" ? lower.replace(/[-_.]+/g, "-") : lower}`;
}

/** The path and each folder above it, down to the empty one. */
function pathAndParents(path: string): string[] {
  const parents = [path];
  for (let end = path.length; end > 0; ) {
    end = Math.max(path.lastIndexOf("/", end - 1), 0);
    parents.push(path.slice(0, end));
  }
  return parents;
}

function findByPath(paths: Map<string, Map<string, Candidate[]>>, file: string): Candidate[] {
  const under = (after: PathPattern["after"], path: string): Candidate[] => {
    const patterns = paths.get(after);
    return patterns ? pathAndParents(path).flatMap((parent) => patterns.get(parent) ?? []) : [];
  };
  const isTilde = file.startsWith("~");
  const home = isTilde ? "~" : findHome(file);
  const tails = paths.has("any") ? pathAndParents(file).map((parent) => file.slice(parent.length)) : [];
  return [
    ...(isTilde ? under("tilde", file.slice(1)) : under("root", file)),
    ...(home === undefined ? [] : under("home", file.slice(home.length))),
    ...tails.flatMap((tail) => under("any", tail)),
  ];
}

export function indexIndicators(indicators: Indicator[], ownHome: string): IndicatorIndex {
  const [hosts, packages] = [new Map<string, Candidate[]>(), new Map<string, Candidate[]>()];
  const paths = new Map<string, Map<string, Candidate[]>>();
  const ranges: (Candidate & { covers(host: string): boolean })[] = [];
  for (const indicator of indicators) {
    for (const meaning of indicator.meanings) {
      const candidate = { indicator, meaning };
      if (meaning.kind === "package") {
        const { ecosystem, name } = meaning.package;
        const ecosystems = ecosystem ? [ecosystem] : [undefined, "pypi", "cargo"];
        for (const each of ecosystems) add(packages, packageKey({ ecosystem: each, name }), candidate);
      } else if (meaning.kind === "path") {
        for (const { after, path, isHome } of parsePath(meaning.path, ownHome)) {
          if (!paths.has(after)) paths.set(after, new Map());
          add(paths.get(after) as Map<string, Candidate[]>, path, { ...candidate, isHome });
        }
      } else if ("host" in meaning.host) add(hosts, meaning.host.host, candidate);
      else ranges.push({ ...candidate, covers: createHostMatcher(meaning.host) });
    }
  }

  const index: IndicatorIndex = new Map();
  if (hosts.size + ranges.length > 0) {
    index.set("hosts", (host) => [
      ...hostAndParents(host).flatMap((name) => hosts.get(name) ?? []),
      ...(addressOf(host) ? ranges.filter(({ covers }) => covers(host)) : []),
    ]);
  }
  if (packages.size > 0) {
    index.set("packages", (stored) => {
      const [ecosystem, name] = [stored.slice(0, stored.indexOf(":")), stored.slice(stored.indexOf(":") + 1)];
      return [ecosystem, undefined].flatMap((each) => packages.get(packageKey({ ecosystem: each, name })) ?? []);
    });
  }
  if (paths.size > 0) index.set("files", (file) => findByPath(paths, file));
  return index;
}
