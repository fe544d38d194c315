/** What secops needs to know about one kind of agent. Each has a folder here, and an entry in `registry.ts`. */

import type { RuntimeProfile } from "../detection/analyser/mod.ts";
import type { Reader } from "./reader.ts";
import type { RuntimeContext } from "./runtime-context.ts";
import type { ToolModel } from "./shared/tools/description.ts";

export type { RuntimeContext };

/**
 * The portable part of a runtime, in its `runtime.ts`. The guard loads this before every tool call, and also runs under
 * Node, so it must be small and must not need Bun. Whatever only a scan needs belongs in the `Reader`.
 */
export interface Runtime {
  /** Stored with its events and shown in JSON output, so it must not change once released. */
  name: string;
  /** As its makers spell it, for messages. */
  displayName: string;
  /** The name of the folder that it keeps in a user's home, as a pattern without anchors or capturing groups. */
  ownFolder: RegExp;
  /** True if its sessions work inside that folder, so that a working folder there shows where the user's home is. */
  worksInOwnFolder?: boolean;
  /** The model that describes each of its tools, by the tool's name. Case does not matter. */
  tools: Record<string, ToolModel>;
  /** The same for tools that are known only in this runtime, because a plugin of another may well use their names. */
  privateTools?: Record<string, ToolModel>;
  /** What the analyser must know about it: its sensitive paths, its dangerous flags and its security settings. */
  profile: RuntimeProfile;
  /** Imports `./runtime-reader.ts`. Keep that file name: it is how the guard's bundle for Node leaves readers out. */
  loadReader(): Promise<{ createReader(context: RuntimeContext): Reader }>;
}
