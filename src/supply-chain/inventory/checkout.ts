/**
 * Finds the git checkout that a folder belongs to. Git itself is never run, because a repository's configuration can
 * make it run programs.
 */
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { decodeText } from "../../base/files/mod.ts";
import { redactIdentifier } from "../../base/redact/mod.ts";

export interface Checkout {
  root: string;
  /** As `host/path`. */
  remote?: string;
}

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_URL_LENGTH = 4096;
const REMOTE = /^(?:[a-z][a-z+]*:\/\/(?:[^/]*@)?([\w.-]+)(?::\d*)?\/|(?:[^/]*@)?([\w.-]+):(?!\/\/))([^?#]+)/i;

/** The work tree that contains a folder. If there is none, the folder itself is the root. */
export function findCheckout(folder: string): Checkout {
  for (let root = folder; ; root = dirname(root)) {
    if (existsSync(join(root, ".git"))) return { root, remote: readRemote(root) };
    if (root === dirname(root)) return { root: folder };
  }
}

/**
 * Normalises a remote's HTTPS or SSH URL to `host/path`, without credentials. Undefined for a remote that is a local
 * folder.
 */
export function normaliseRemote(url: string): string | undefined {
  if (url.length > MAX_URL_LENGTH) return undefined;
  const [, host, scpHost, path] = REMOTE.exec(url.trim()) ?? [];
  const name = `${host ?? scpHost}/${path?.replace(/^\/+/, "").replace(/(?:\.git)?\/*$/i, "")}`;
  const isPlain = path !== undefined && /^[a-z\d][\w.-]{0,127}\/[\w.~%+/-]{1,250}$/i.test(name);
  return isPlain && redactIdentifier(name) === name ? name.toLowerCase() : undefined;
}

function readGitFile(path: string): string | undefined {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= MAX_FILE_BYTES ? decodeText(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

function readRemote(root: string): string | undefined {
  // In a linked work tree or a submodule, `.git` is a file that says where the rest is.
  const own = resolve(
    root,
    readGitFile(join(root, ".git"))
      ?.match(/gitdir:(.+)/)?.[1]
      ?.trim() ?? ".git",
  );
  const common = resolve(own, readGitFile(join(own, "commondir"))?.trim() ?? ".");
  const urls = new Map<string, string>();
  let remote: string | undefined;
  for (const line of (readGitFile(join(common, "config")) ?? "").split("\n").map((text) => text.trim())) {
    if (line.startsWith("[")) remote = /^\[remote\s+"(.*)"\]/i.exec(line)?.[1];
    const url = /^url\s*=\s*"?([^\s"]+)/i.exec(line)?.[1];
    if (remote !== undefined && url !== undefined && !urls.has(remote)) urls.set(remote, url);
  }
  return normaliseRemote(urls.get("origin") ?? [...urls.values()][0] ?? "");
}
