/** Finds the gateway's logs, which are outside its state folder. */
import { statSync } from "node:fs";
import { extname, join } from "node:path";
import { fieldsOf } from "../../../base/mod.ts";
import type { Search } from "../../reader.ts";
import { listFolder, realPathOrResolved } from "../../shared/discovery/paths.ts";
import { ownerUid } from "../../shared/stream/presence.ts";
import { describeReadError, isNotFound } from "../../shared/stream/read-errors.ts";
import { GATEWAY_LOGS, isGatewayLogName } from "../gateway-log.ts";
import { readConfig } from "../state/config.ts";
import type { StateFolder } from "../state/folder.ts";

const ROTATIONS = [1, 2, 3, 4, 5];

/**
 * Where the gateway logs by default. Anyone can create a folder there, so unless we are root, only those that belong to
 * us or to an installation's owner are used.
 */
export function defaultLogFolders(env: StateFolder["env"], tmp: string, owners: number[]): string[] {
  const uid = process.getuid?.() ?? 0;
  const folders = [join(tmp, "openclaw"), join(tmp, "clawdbot"), join(env.TMPDIR || tmp, `openclaw-${uid}`)];
  const theirs = owners.filter((owner) => owner !== uid).map((owner) => join(tmp, `openclaw-${owner}`));
  const isTrusted = (folder: string): boolean => uid === 0 || [uid, ...owners].includes(ownerUid(folder) ?? uid);
  return [...new Set([...folders, ...theirs])].filter(isTrusted);
}

/** Adds the logs of every day, since the gateway may keep writing to yesterday's. */
export async function searchLogFolder(search: Search, folder: string): Promise<void> {
  search.watched.add(folder);
  try {
    for (const path of listFolder(folder).filter(isGatewayLogName)) await searchLog(search, path);
  } catch (error) {
    search.skipped.push({ locator: folder, reason: describeReadError(error) });
  }
}

/** Adds the file that `logging.file` names, and its rotated copies. */
export async function searchConfiguredLogs(search: Search, folder: StateFolder): Promise<void> {
  // A broken configuration is reported later, when the state folder is read as a source.
  const config = await readConfig(folder).catch(() => undefined);
  for (const path of config?.paths(fieldsOf(config.fields.logging).file) ?? []) {
    search.watched.add(path);
    const stem = path.slice(0, path.length - extname(path).length);
    const rotated = ROTATIONS.map((number) => `${stem}.${number}${extname(path)}`);
    for (const log of [path, ...rotated]) await searchLog(search, log);
  }
}

/** Adds a file only if it really is a gateway log, because an agent may have written the setting that names it. */
async function searchLog(search: Search, path: string): Promise<void> {
  const real = realPathOrResolved(path);
  try {
    if (search.seen.has(real) || !statSync(real).isFile()) return;
    const recognition = await search.recognise(real, false);
    search.seen.set(real, recognition.kind);
    if (recognition.kind === "source" && recognition.format === GATEWAY_LOGS) search.found.push(recognition);
    if (recognition.kind === "skip") search.skipped.push({ locator: real, reason: recognition.reason });
  } catch (error) {
    if (!isNotFound(error)) search.skipped.push({ locator: path, reason: describeReadError(error) });
  }
}
