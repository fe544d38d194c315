/**
 * Small files beside the store, named `STORE-NAME.marker`. They record what the store cannot: that it is gone, locked or
 * on a full disk. A marker counts even when it is empty, since an empty file needs no free block.
 */
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { codeOf } from "../base/mod.ts";

const SUFFIX = ".marker";

export interface Marker {
  /** When it was first set. */
  since: number;
  text: string;
}

function markerPath(dbPath: string, name: string): string {
  return `${dbPath}-${name}${SUFFIX}`;
}

/** What follows `STORE-` in the names of the files beside the store. */
export function listCompanions(dbPath: string): string[] {
  const prefix = `${basename(dbPath)}-`;
  try {
    return readdirSync(dirname(dbPath)).flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];
    throw error;
  }
}

export function listMarkers(dbPath: string): string[] {
  return listCompanions(dbPath).flatMap((name) => (name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : []));
}

export function readMarker(dbPath: string, name: string): Marker | undefined {
  const path = markerPath(dbPath, name);
  try {
    const [, since, text = ""] = /^(\d{1,15}) (.*)$/s.exec(readFileSync(path, "utf8")) ?? [];
    return { since: since ? Number(since) : Math.floor(statSync(path).mtimeMs), text };
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** A marker that is set already keeps its time. It never throws, so that it cannot hide the failure that it records. */
export function setMarker(dbPath: string, name: string, text = ""): void {
  try {
    const old = readMarker(dbPath, name);
    if (old?.text === text) return;
    writeFileSync(markerPath(dbPath, name), text && `${old?.since ?? Date.now()} ${text}`, { mode: 0o600 });
  } catch {
    // On a full disk the file is there, without its text.
  }
}

export function removeMarker(dbPath: string, name: string): void {
  rmSync(markerPath(dbPath, name), { force: true });
}
