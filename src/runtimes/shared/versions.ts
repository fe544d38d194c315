const HEAD_BYTES = 256 * 1024;

export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

/** What the pattern's first group captures near the start of the file that was modified last. */
export async function versionInNewestFile(paths: string[], pattern: RegExp): Promise<string | undefined> {
  const [newest] = paths.map((path) => Bun.file(path)).sort((a, b) => b.lastModified - a.lastModified);
  return newest && pattern.exec(await newest.slice(0, HEAD_BYTES).text())?.[1];
}
