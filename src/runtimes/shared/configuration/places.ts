/** Works out whose settings a path that was scanned stands for: a home, a folder of homes, or a state folder. */
import { dirname, join } from "node:path";
import type { Account } from "../../reader.ts";
import { otherAccount } from "../discovery/accounts.ts";
import { isPresent } from "../stream/presence.ts";
import type { SettingsFiles } from "./files.ts";
import type { ConfigurationFormat } from "./survey.ts";

const MAX_DEPTH = 2;
const MAX_FOLDERS = 200;

export interface SettingsPlace extends Account {
  runtime: string;
  folder: string;
}

export interface PlaceSearch {
  formats: ReadonlyMap<string, ConfigurationFormat>;
  files: SettingsFiles;
  /** Finds the runtime of a folder that only its content shows to be a state folder. */
  recognise(folder: string): string | undefined;
}

export function placesOf(account: Account, formats: PlaceSearch["formats"]): SettingsPlace[] {
  const { env, home } = account;
  return [...formats].flatMap(([runtime, format]) =>
    format.locate(account).map((folder) => ({ runtime, folder, env, home })),
  );
}

/** The home that has this path in one of a runtime's own folders. */
function findAbove(path: string, { formats }: PlaceSearch): SettingsPlace[] {
  return [...formats].flatMap(([runtime, { marks }]) =>
    marks.flatMap((mark) => {
      const at = `${path}/`.lastIndexOf(`/${mark}/`);
      const home = path.slice(0, at) || "/";
      return at < 0 ? [] : { ...otherAccount(home), runtime, folder: join(home, marks[0]) };
    }),
  );
}

/** A project has a `.claude` too, so only sessions show a home, unless the path was given and is no repository. */
function isHome(path: string, { formats }: PlaceSearch, isGiven: boolean): boolean {
  const takesAnyMark = isGiven && !isPresent(join(path, ".git"));
  return [...formats.values()].some(({ marks }) =>
    (takesAnyMark ? marks : [marks[1]]).some((mark) => isPresent(join(path, mark))),
  );
}

/** Its owner's home is not known, so the folder stands in for it. */
function stateFolder(runtime: string, folder: string): SettingsPlace {
  return { ...otherAccount(folder), runtime, folder };
}

function findBelow(root: string, search: PlaceSearch): SettingsPlace[] {
  const found: SettingsPlace[] = [];
  const queue = [{ path: root, depth: 0 }];
  for (const { path, depth } of queue) {
    const runtime = search.recognise(path);
    if (runtime) found.push(stateFolder(runtime, path));
    else if (isHome(path, search, depth === 0)) found.push(...placesOf(otherAccount(path), search.formats));
    else if (depth < MAX_DEPTH) {
      const inner = search.files.list(path, /^(?!.*\.(?:jsonl?|log|md|gz|zst)$)/).slice(0, MAX_FOLDERS - queue.length);
      queue.push(...inner.map((each) => ({ path: each, depth: depth + 1 })));
    }
  }
  return found;
}

/** `runtimes` are those whose sessions were found there, which tells whose a folder of any name is. */
export function findPlaces(path: string, runtimes: string[], search: PlaceSearch): SettingsPlace[] {
  const below = isHome(path, search, false) ? [] : findAbove(path, search);
  if (below.length > 0) return below;
  const moved = runtimes.flatMap((runtime) => {
    const [settings, sessions] = search.formats.get(runtime)?.marks ?? [];
    if (!sessions?.startsWith(`${settings}/`)) return [];
    const inner = sessions.slice(`${settings}/`.length);
    const folder = [path, dirname(path)].find(
      (each) => isPresent(join(each, inner)) && `${join(each, inner)}/`.startsWith(`${path}/`),
    );
    return folder && !isHome(path, search, false) ? stateFolder(runtime, folder) : [];
  });
  return moved.length > 0 ? moved : findBelow(path, search);
}
