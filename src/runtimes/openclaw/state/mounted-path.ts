import { basename } from "node:path";
import { isPresent } from "../../shared/stream/presence.ts";

const STATE_NAME = /^\.(?:openclaw|clawdbot|moldbot)(?:-.+)?$/;

/**
 * A configuration gives paths in its state folder as OpenClaw sees them. If we read that folder in a container or as a
 * copy, such a path does not exist, so this returns the same file's path under `folder`.
 */
export function resolveMountedPath(path: string, folder: string): string {
  const names = path.split("/");
  const own = basename(folder);
  const at = STATE_NAME.test(own) ? names.indexOf(own) : names.findIndex((name) => STATE_NAME.test(name));
  if (at < 0 || isPresent(names.slice(0, at + 1).join("/"))) return path;
  return [folder, ...names.slice(at + 1)].join("/");
}
