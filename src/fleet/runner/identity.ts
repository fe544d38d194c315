/** Who the runner is, and which edge it reports to. */

import { hostname } from "node:os";
import { readMeta, type Store } from "../../../db/mod.ts";
import { listAudit } from "../../audit/mod.ts";
import { sha256Json } from "../../base/hash/mod.ts";
import { isLoopbackName } from "../../base/http/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { RUNNER_NAME } from "../../contracts/mod.ts";
import type { EdgeSettings } from "./context.ts";
import { storedDestination } from "./destination.ts";

const NAME_RULE = "1 to 64 letters, digits and . _ @ -";
const MAX_HOST_LENGTH = 57;

export function readEdgeSettings(config: Config, warn: (message: string) => void): EdgeSettings | undefined {
  const typed = config.setting("SECOPS_EDGE_URL")?.trim();
  if (!typed) return undefined;
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    // The URL is not quoted, because it may hold a secret.
    throw new SecopsError(
      "Cannot use SECOPS_EDGE_URL: expected one like https://edge.example.com, with no user or query",
    );
  }
  if (url.protocol === "http:" && !isLoopbackName(url.hostname)) {
    warn(`The token and the findings reach ${url.host} unencrypted. Use https in SECOPS_EDGE_URL.`);
  }
  return { url: url.origin + url.pathname.replace(/(?:\/api\/v1)?\/*$/, ""), token: parseEdgeToken(config).token };
}

export function resolveRunnerName(store: Store, config: Config): string {
  const chosen = config.setting("SECOPS_RUNNER_NAME")?.trim();
  if (chosen && !RUNNER_NAME.test(chosen))
    throw new SecopsError(`Cannot use SECOPS_RUNNER_NAME: a name is ${NAME_RULE}`);
  const name = chosen || parseEdgeToken(config).label;
  if (name) return name;
  // Host names repeat across a fleet, so part of the asset key is added. A laptop's host name also changes with its
  // network, so a name that was generated earlier is kept.
  const suffix = `-${readMeta(store, "asset_key")?.slice(0, 6)}`;
  const earlier = storedDestination(store)?.runner;
  if (earlier?.endsWith(suffix)) return earlier;
  return (
    (hostname()
      .replace(/[^\w.@-]+/g, "-")
      .slice(0, MAX_HOST_LENGTH) || "machine") + suffix
  );
}

export function readStoreGeneration(store: Store): string {
  const restores = [...listAudit(store, { subject: "store" })].filter(({ action }) => action === "store.restored");
  return hashKeyParts(readMeta(store, "asset_key"), restores.at(-1)?.hash);
}

export function hashKeyParts(...parts: unknown[]): string {
  return sha256Json(parts, 32);
}

function parseEdgeToken(config: Config): { label?: string; token?: string } {
  const entry = config.setting("SECOPS_EDGE_TOKEN")?.trim();
  if (!entry) return {};
  const colon = entry.indexOf(":");
  const label = colon < 0 ? undefined : entry.slice(0, colon).trim();
  const token = entry.slice(colon + 1).trim();
  if (label !== undefined && !RUNNER_NAME.test(label)) {
    throw new SecopsError(`Cannot use SECOPS_EDGE_TOKEN: the label before the colon is ${NAME_RULE}`);
  }
  if (!/^[\x21-\x7e]+$/.test(token) || token.includes(",")) {
    throw new SecopsError("Cannot use SECOPS_EDGE_TOKEN: expected one token or label:token, without spaces or commas");
  }
  return { label, token };
}
