import type { Account } from "../../reader.ts";
import type { RuntimeContext } from "../../runtime.ts";
import { otherAccount } from "../../shared/discovery/accounts.ts";
import { realPathOrResolved } from "../../shared/discovery/paths.ts";
import { defaultStateFolders } from "./locations.ts";

/** The account that a state folder belongs to. Do not resolve links in its path first: one may lead out of the home. */
export function findOwner(path: string, { env, home }: Account, { findHome }: RuntimeContext): Account {
  const ours = { env, home: realPathOrResolved(home) };
  const real = realPathOrResolved(path);
  if (defaultStateFolders(ours).some((folder) => realPathOrResolved(folder) === real)) return ours;
  const ownersHome = realPathOrResolved(findHome(path) ?? home);
  return ownersHome === ours.home ? ours : otherAccount(ownersHome);
}
