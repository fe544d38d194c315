import { appendFileSync, chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { acquireLock, type Store } from "../../../../db/mod.ts";
import { makePrivateFolder } from "../../../base/files/mod.ts";
import { LOCAL_ROLES, parseTokens, ROLES, type Tokens, tokenVariable } from "../../../base/http/mod.ts";
import { messageOf, SecopsError } from "../../../base/mod.ts";
import { type Config, loadConfig } from "../../../base/settings/mod.ts";

export interface LoadedTokens {
  tokens: Tokens;
  /** The names of the token settings that were just generated. `envFile` is the file that holds them. */
  generated: string[];
  envFile: string;
}

/**
 * Loads the tokens. For a role of the API that has none, it generates one and saves it in `secops.env`. It makes no
 * ingest token, so the OTLP intake is off until one is set.
 */
export async function loadTokens(store: Store, config: Config): Promise<LoadedTokens> {
  const envFile = join(config.dataDir, "secops.env");
  // Parsed first, so that an invalid token stops the server before anything is written.
  const tokens = parseTokens(config.setting, LOCAL_ROLES);
  if (listUnsetTokens(config).length === 0) return { tokens, generated: [], envFile };

  makePrivateFolder(config.dataDir);
  append(envFile, []);
  // The lock is on the file and not on the store, because two stores may share a data folder.
  using _lock = await acquireLock({ ...store, path: envFile }, "tokens", () => undefined);
  const reread = (): Config => loadConfig({ dataDir: config.dataDir }, config.env);
  const generated = listUnsetTokens(reread());
  append(
    envFile,
    generated.map((name) => `${name}=${newToken()}\n`),
  );
  return { tokens: parseTokens(reread().setting, LOCAL_ROLES), generated, envFile };
}

function listUnsetTokens(config: Config): string[] {
  return ROLES.map(tokenVariable).filter((name) => !config.setting(name));
}

function newToken(): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString("hex");
}

/** Appends instead of replacing the file, which would break a link that the user has made to it. */
function append(path: string, lines: string[]): void {
  try {
    appendFileSync(path, "", { mode: 0o600 });
    chmodSync(path, 0o600);
    if (lines.length === 0) return;
    const lacksLineEnd = /[^\n]$/.test(readFileSync(path, "utf8"));
    appendFileSync(path, (lacksLineEnd ? "\n" : "") + lines.join(""), { flush: true });
  } catch (cause) {
    throw new SecopsError(`Cannot write new tokens to ${path}: ${messageOf(cause)}`, { cause });
  }
}
