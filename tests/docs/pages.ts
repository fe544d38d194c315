import { readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dir, "../..");

/** The README and every page of the manual, relative to the root. */
export const PAGES = ["README.md", ...new Bun.Glob("docs/**/*.md").scanSync(ROOT)].sort();

const FENCED = /^ *```(\w*)\n(.*?)^ *```$/gms;

export function readPage(page: string): string {
  return readFileSync(join(ROOT, page), "utf8");
}

export function codeBlocks(page: string, language: string): string[] {
  return Array.from(readPage(page).matchAll(FENCED))
    .filter(([, found]) => found === language)
    .map(([, , code]) => code);
}

export function prose(page: string): string {
  return readPage(page).replace(FENCED, "");
}

export function codeSpans(page: string): string[] {
  return Array.from(prose(page).matchAll(/`([^`]+)`/g), ([, code]) => code);
}
