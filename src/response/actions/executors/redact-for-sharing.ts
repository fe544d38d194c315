import { redact } from "../../../base/redact/mod.ts";
import type { Config } from "../../../base/settings/mod.ts";
import { tryRealPath } from "./files.ts";

const ANY_HOME =
  /(?:(?<![\w.~-])|(?<=\s-\w|\\[nt]))(?:(?:\/var)?\/(?:home|Users)\/[\p{L}\p{N}_.@-]+|\/root(?![\w.-])|[A-Z]:\\+Users\\+[\p{L}\p{N}_.-]+)/gu;
/** Claude Code names a project's folder after its path. */
const FLATTENED_HOME = /(?<=\/)-(?:home|Users)-[^-/\s]+/g;

/** Prepares text to leave the machine: redacts secrets, and replaces anyone's home folder with `~`. */
export function redactForSharing(text: string, { home }: Config): string {
  const own = [home, tryRealPath(home) ?? home].map((path) => path.replace(/\/+$/, "")).filter(Boolean);
  return own
    .reduce((rest, path) => rest.replace(new RegExp(`${RegExp.escape(path)}(?![\\w-])`, "g"), "~"), redact(text))
    .replace(ANY_HOME, "~")
    .replace(FLATTENED_HOME, "~");
}
