/**
 * OpenClaw removes a finished sub-agent from `sessions.json` after a while. The only record of its parent is then the
 * message, in the parent's transcript, that announced its result.
 */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { openFile } from "../shared/stream/input.ts";
import { sessionIdFromFileName } from "./file-names.ts";

/** As they are spelled in JSON. */
const ANNOUNCEMENT = "source: subagent\\nsession_key: ";
const CHILD_ID = /^[^\\"]*\\nsession_id: ([\w-]+)\\n/;
const MAX_ANNOUNCEMENT_BYTES = 512;
const IGNORED = /\.trajectory[.-]|\.lock$/;

/** Finds the ID of the session, among a folder's transcripts, that spawned this one. */
export type SpawnerIndex = (folder: string, id: string) => string | undefined;

/** A folder is searched at most once, and only when such a sub-agent's transcript is read from its start. */
export function createSpawnerIndex(): SpawnerIndex {
  const folders = new Map<string, Map<string, string>>();
  return (folder, id) => {
    const spawners = folders.get(folder) ?? searchFolder(folder);
    folders.set(folder, spawners);
    return spawners.get(id);
  };
}

function searchFolder(folder: string): Map<string, string> {
  const spawners = new Map<string, string>();
  const names = attempt(() => readdirSync(folder)).filter((name) => name.includes(".jsonl") && !IGNORED.test(name));
  for (const name of names.sort()) {
    for (const child of attempt(() => findAnnounced(join(folder, name)))) {
      if (!spawners.has(child)) spawners.set(child, sessionIdFromFileName(name));
    }
  }
  return spawners;
}

function findAnnounced(path: string): string[] {
  using input = openFile(path);
  const chunks = input.chunks(0);
  const children: string[] = [];
  let rest = Buffer.alloc(0);
  // Compressed files come from releases that keep their sessions in a database.
  for (const chunk of Symbol.iterator in chunks ? chunks : []) {
    const bytes = Buffer.concat([rest, chunk]);
    for (let at = bytes.indexOf(ANNOUNCEMENT); at >= 0; at = bytes.indexOf(ANNOUNCEMENT, at + 1)) {
      const child = CHILD_ID.exec(bytes.toString("latin1", at + ANNOUNCEMENT.length, at + MAX_ANNOUNCEMENT_BYTES))?.[1];
      if (child) children.push(child);
    }
    rest = bytes.subarray(-MAX_ANNOUNCEMENT_BYTES);
  }
  return children;
}

/** What cannot be read here is reported when it is read as a source. */
function attempt(list: () => string[]): string[] {
  try {
    return list();
  } catch {
    return [];
  }
}
