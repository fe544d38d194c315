/** Finds a chat's working folder, of which the chat itself records only the SHA-256. */
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { sha256 } from "../../base/hash/mod.ts";
import { readFileStart } from "../shared/stream/input.ts";

const MAX_FILE_BYTES = 128 * 1024;
const MAX_OTHER_CHATS = 8;
const MAX_HASHES = 2000;
/** In JSON text: a string that is a path, which may hold spaces, and a path among other words. */
const WHOLE_PATH = /(?<=")(?:\/|[A-Za-z]:\\\\)(?:[^"\\\n]|\\\\){1,1024}/g;
const PATH_IN_TEXT = /(?<=[\s@='(]|\\n)(?:\/|[A-Za-z]:\\\\)(?:[^\s"'\\:;,)]|\\\\){1,1024}/g;

/**
 * Current releases name the folder in `.project_root`. For earlier ones it is the path with that hash, or a parent of
 * one, among those in the runtime's lists of projects, in the chat, and in the project's other chats.
 */
export function findProject(chat: string, hash: unknown): string | undefined {
  const chats = [dirname(chat), dirname(dirname(chat))].find((folder) => basename(folder) === "chats");
  const named = chats && readText(join(chats, "../.project_root")).trim();
  if (named) return named;
  if (typeof hash !== "string") return undefined;
  for (const file of chats === undefined ? [chat] : filesThatNamePaths(chat, chats)) {
    const found = findByHash(readText(file), hash);
    if (found !== undefined) return found;
  }
  return undefined;
}

function* filesThatNamePaths(chat: string, chats: string): Iterable<string> {
  yield join(chats, "../../../projects.json");
  yield join(chats, "../../../trustedFolders.json");
  yield chat;
  try {
    const others = readdirSync(chats).filter((name) => name.startsWith("session-") && name !== basename(chat));
    for (const name of others.sort().slice(0, MAX_OTHER_CHATS)) yield join(chats, name);
  } catch {
    // A folder that cannot be listed is reported by the search for sources.
  }
}

function findByHash(json: string, hash: string): string | undefined {
  const tried = new Set<string>();
  for (const [escaped] of [...json.matchAll(WHOLE_PATH), ...json.matchAll(PATH_IN_TEXT)]) {
    let path = escaped.replaceAll("\\\\", "\\");
    while (path !== "" && !tried.has(path)) {
      if (sha256(path) === hash) return path;
      if (tried.add(path).size >= MAX_HASHES) return undefined;
      path = path.slice(0, Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\"), 0));
    }
  }
  return undefined;
}

/** Empty if the file is missing or unreadable: a chat is still read without its folder. */
function readText(path: string): string {
  try {
    return readFileStart(path, MAX_FILE_BYTES);
  } catch {
    return "";
  }
}
