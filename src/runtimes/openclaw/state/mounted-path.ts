import { basename } from "node:path";
import { isPresent } from "../../shared/stream/presence.ts";

const STATE_NAME = /^\.(?:openclaw|clawdbot|moldbot)(?:-.+)?$/;

/**
 * A configuration names what is in its state folder by the place where the runtime sees it. In a container or a copy
 * that place does not exist, and the same file is under `folder`.
 */
export function resolveMountedPath(path: string, folder: string): string {
  const names = path.split("/");
  const own = basename(folder);
  const at = STATE_NAME.test(own) ? names.indexOf(own) : names.findIndex((name) => STATE_NAME.test(name));
  if (at < 0 || isPresent(names.slice(0, at + 1).join("/"))) return path;
  return [folder, ...names.slice(at + 1)].join("/");
}
