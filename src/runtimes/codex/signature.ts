/** A call in a script and its completed item have no ID in common, so they are matched by what they do. */

import { posix } from "node:path";
import { type Fields, isFields } from "../../base/mod.ts";
import { shortHash } from "../shared/records/hash.ts";
import { resolveWorkdir, type SessionFolders } from "../shared/records/session-folders.ts";
import type { CallDescription } from "../shared/tools/description.ts";
import { isMcpToolName } from "../shared/tools/mcp-name.ts";

export const COMMAND = "command";
export const PATCH = "patch";

export interface Signature {
  /** `COMMAND`, `PATCH`, or the hash of another tool's name. */
  kind: string;
  /** The hash of the command, of the names of the patched files, or of the arguments. */
  content: string;
  /** The hash of a command's working folder. */
  folder?: string;
}

export interface DescribedCall {
  tool: string;
  args: Fields;
  description: CallDescription;
}

export function signatureOf({ tool, args, description }: DescribedCall, folders: SessionFolders): Signature {
  const { text, actions, workdir } = description;
  const isCommand = tool !== "write_stdin" && !isMcpToolName(tool) && actions[0]?.type === "shell";
  // An item gives absolute paths. Codex also applies a patch that is given to it as a command.
  const files = actions.flatMap((action) => (action.type === "write" || action.type === "delete" ? action.path : []));
  if (tool === "apply_patch" || (isCommand && files.length > 0)) {
    const names = new Set(files.map((path) => posix.basename(path.replaceAll("\\", "/"))));
    return { kind: PATCH, content: shortHash([...names].sort().join("\n")) };
  }
  if (isCommand) {
    return { kind: COMMAND, content: shortHash(text), folder: shortHash(resolveWorkdir(folders, workdir) ?? "") };
  }
  // In a script, a tool's name is a JavaScript identifier.
  const kind = shortHash(tool.toLowerCase().replace(/[^a-z\d]+/g, "_"));
  return { kind, content: shortHash(tool === "view_image" ? posix.basename(text) : JSON.stringify(args, sortFields)) };
}

function sortFields(_name: string, value: unknown): unknown {
  return isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
