/** Where the recordings of each release are kept. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES } from "../fixtures/release.ts";
import { Facts } from "./facts.ts";

/** The files that a release wrote, and the results of that same release reading them. */
export const STORED = { archive: "machine.tar.zst", reading: "machine.txt" };

export function surfacePath(version: string, part: string): string {
  return join(FIXTURES, version, "surface", `${part}.txt`);
}

/** The versions whose folder holds a file or folder of this name. */
export function releasesWith(name: string): string[] {
  return readdirSync(FIXTURES).filter((version) => existsSync(join(FIXTURES, version, name)));
}

export function readFacts(path: string): Facts {
  return Facts.parse(readFileSync(path, "utf8"));
}
