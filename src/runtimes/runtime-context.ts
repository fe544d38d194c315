import type { Fields } from "../base/mod.ts";
import type { RuntimeProfile } from "../detection/analyser/mod.ts";
import type { SessionFolders } from "./shared/records/session-folders.ts";
import type { CallDescription } from "./shared/tools/description.ts";

/**
 * What one runtime's parser or guard needs to know from all the runtimes. It is handed in, because a runtime that
 * imported the registry would make an import cycle.
 */
export interface RuntimeContext {
  /** The name of the runtime that is being read or guarded. */
  runtime: string;
  /** Of all the runtimes. */
  profiles: readonly RuntimeProfile[];
  /** What a tool call asks for. A tool that this runtime does not list is looked up in the others. */
  describeCall(tool: string, args: Fields): CallDescription;
  /**
   * Updates a session's folders from the working folder that a record gives. The home is worked out from that path,
   * because the transcript may come from another account or machine than ours.
   */
  setWorkingFolder(folders: SessionFolders, recorded: unknown): void;
  /** The home that contains a runtime's own file or folder, if the path shows it. */
  findHome(path: string): string | undefined;
}
