/**
 * The tokens behind sign-in links and cookies. Each is a private file named by its hash, and not a row in the store, so
 * that a busy store cannot lock anyone out and a restored backup cannot sign anyone back in.
 */

import { readdirSync, readFileSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../../base/files/mod.ts";
import { sha256 } from "../../../base/hash/mod.ts";
import { codeOf } from "../../../base/mod.ts";
import { type Config, localUser } from "../../../base/settings/mod.ts";

export const SIGN_IN_TTL_SECONDS = { link: 600, cookie: 12 * 3600 };
type TokenKind = keyof typeof SIGN_IN_TTL_SECONDS;

export interface SignInTokens {
  issue(kind: TokenKind, actor: string): string;
  /** Who the token was issued to. Undefined if it is unknown or has expired. */
  findActor(kind: TokenKind, secret: string): string | undefined;
  /** Like `findActor`, but deletes the token. It succeeds only once, even across processes. */
  consume(kind: TokenKind, secret: string): string | undefined;
}

export function openSignInTokens({ dataDir }: Config): SignInTokens {
  const folder = join(dataDir, "sign-ins");
  const tokenPath = (kind: TokenKind, secret: string): string => join(folder, `${kind}-${sha256(secret)}`);
  return {
    issue(kind, actor) {
      const secret = crypto.getRandomValues(new Uint8Array(20)).toHex();
      const expires = Date.now() + SIGN_IN_TTL_SECONDS[kind] * 1000;
      replaceFile(tokenPath(kind, secret), [JSON.stringify({ actor, expires })]);
      for (const name of readdirSync(folder)) {
        if (!name.startsWith(".") && !readActor(join(folder, name))) rmSync(join(folder, name), { force: true });
      }
      return secret;
    },
    findActor: (kind, secret) => readActor(tokenPath(kind, secret)),
    consume(kind, secret) {
      const actor = readActor(tokenPath(kind, secret));
      try {
        unlinkSync(tokenPath(kind, secret));
        return actor;
      } catch (error) {
        if (codeOf(error) === "ENOENT") return undefined;
        throw error;
      }
    },
  };
}

/** A file that is missing or damaged signs nobody in. */
function readActor(path: string): string | undefined {
  try {
    const { actor, expires } = JSON.parse(readFileSync(path, "utf8"));
    return Date.now() < expires ? actor : undefined;
  } catch {
    return undefined;
  }
}

/** The token is in the URL's fragment, which browsers do not send, so it is never logged or used up by a prefetch. */
export function signInLink(config: Config, url: string): string {
  return `${url}/#sign-in=${openSignInTokens(config).issue("link", localUser(config.env))}`;
}
