import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tar } from "./tar.ts";
import { ROOT } from "./targets.ts";

const SHIPPED = ["README.md", "install.sh", "docs/**/*.{md,png,jsonl}", "systemd/**"];
const EXECUTABLE = ["secops", "install.sh"];

type NamedBytes = [name: string, bytes: Uint8Array];

export interface Release {
  version: string;
  target: string;
  binary: Uint8Array;
  /** The gzip compression level. */
  level?: 0 | 6;
}

/** Returns the files' checksums in the format of `sha256sum`. */
export function formatChecksums(files: NamedBytes[]): string {
  return files.map(([name, bytes]) => `${Bun.SHA256.hash(bytes, "hex")}  ${name}\n`).join("");
}

/** Writes `secops-VERSION-TARGET.tar.gz` into `out`, and returns its path. It unpacks to one folder of that name. */
export function writeArchive(out: string, { version, target, binary, level = 6 }: Release): string {
  const shipped = SHIPPED.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(ROOT)]).sort();
  const files: NamedBytes[] = [
    ["RELEASE", Buffer.from(`${version} ${target}\n`)],
    ["secops", binary],
    ...shipped.map((name): NamedBytes => [name, readFileSync(join(ROOT, name))]),
  ];
  files.push(["SHA256SUMS", Buffer.from(formatChecksums(files))]);

  const top = `secops-${version}-${target}`;
  const members = files.map(([name, bytes]) => ({
    path: `${top}/${name}`,
    bytes,
    mode: EXECUTABLE.includes(name) ? 0o755 : 0o644,
  }));
  const path = join(out, `${top}.tar.gz`);
  writeFileSync(`${path}.part`, Bun.gzipSync(tar(members), { level, library: "libdeflate" }));
  renameSync(`${path}.part`, path);
  return path;
}
