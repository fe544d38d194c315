/**
 * The secrets of sign-in links and cookies. Each is a private file named by its hash, and not a row: so a busy store
 * locks nobody out, and a restored backup signs nobody back in.
 */

import { readdirSync, readFileSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../../base/files/mod.ts";
import { sha256 } from "../../../base/hash/mod.ts";
import { codeOf } from "../../../base/mod.ts";
import { type Config, localUser } from "../../../base/settings/mod.ts";

export const LIFETIME_SECONDS = { link: 600, cookie: 12 * 3600 };
type Kind = keyof typeof LIFETIME_SECONDS;

export interface Passes {
  issue(kind: Kind, actor: string): string;
  /** Whose it is, while it is good. */
  holder(kind: Kind, secret: string): string | undefined;
  /** As `holder`, but only once, whichever process asks. */
  spend(kind: Kind, secret: string): string | undefined;
}

export function openPasses({ dataDir }: Config): Passes {
  const folder = join(dataDir, "sign-ins");
  const pathOf = (kind: Kind, secret: string): string => join(folder, `${kind}-${sha256(secret)}`);
  return {
    issue(kind, actor) {
      const secret = crypto.getRandomValues(new Uint8Array(20)).toHex();
      const expires = Date.now() + LIFETIME_SECONDS[kind] * 1000;
      replaceFile(pathOf(kind, secret), [JSON.stringify({ actor, expires })]);
      for (const name of readdirSync(folder)) {
        if (!name.startsWith(".") && !holderAt(join(folder, name))) rmSync(join(folder, name), { force: true });
      }
      return secret;
    },
    holder: (kind, secret) => holderAt(pathOf(kind, secret)),
    spend(kind, secret) {
      const actor = holderAt(pathOf(kind, secret));
      try {
        unlinkSync(pathOf(kind, secret));
        return actor;
      } catch (error) {
        if (codeOf(error) === "ENOENT") return undefined;
        throw error;
      }
    },
  };
}

/** A file that is missing or damaged signs nobody in. */
function holderAt(path: string): string | undefined {
  try {
    const { actor, expires } = JSON.parse(readFileSync(path, "utf8"));
    return Date.now() < expires ? actor : undefined;
  } catch {
    return undefined;
  }
}

/** The secret is in the fragment, which a browser sends to no server, so no log holds it and no prefetch spends it. */
export function signInLink(config: Config, url: string): string {
  return `${url}/#sign-in=${openPasses(config).issue("link", localUser(config.env))}`;
}
