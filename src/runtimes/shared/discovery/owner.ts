import type { StateFolder } from "../../openclaw/state/folder.ts";
import { homeAround } from "../records/folders.ts";
import { realPathIfAny } from "./search.ts";
import { type Account, otherAccount, placesOf } from "./usual-places.ts";

/** The account that a state folder belongs to. Give its path as it was reached: a link may lead out of the home. */
export function ownerOf(path: string, { env, home }: Account): Account {
  const ours = { env, home: realPathIfAny(home) };
  const real = realPathIfAny(path);
  if (placesOf(ours).some(({ folder }) => realPathIfAny(folder) === real)) return ours;
  const around = realPathIfAny(homeAround(path) ?? home);
  return around === ours.home ? ours : otherAccount(around);
}

/** Each folder once, by its real path. */
export function withOwners(paths: readonly string[], ours: Account): StateFolder[] {
  const reached = Map.groupBy(paths, (path) => realPathIfAny(path));
  return [...reached].map(([path, [first = path]]) => ({ path, ...ownerOf(first, ours) }));
}
