import { basename, dirname } from "node:path";
import type { Account, Reader, TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { realPathOrResolved, toLocations } from "../shared/discovery/paths.ts";
import { isLogHeader, isLogRecord } from "../shared/entries/parser.ts";
import { transcriptSource } from "../shared/stream/file-source.ts";
import { agentFolders, chosenSessionFolders } from "./locations.ts";
import { piParser, sessionIdFromPath } from "./transcript.ts";

/** pi's own folder, or a copy of the one that it makes for each project. */
const USUAL_PLACE = /\/\.pi\/(?:agent\/)?sessions\/|\/--[^/]*--\/[^/]+$/;

export function createReader(context: RuntimeContext): Reader {
  /** The real paths of the session folders that were chosen, by the home of each account that was looked at. */
  const chosen = new Map<string, string[]>();

  function chosenBy(account: Account): string[] {
    const folders = chosen.get(account.home) ?? chosenSessionFolders(account).map(realPathOrResolved);
    chosen.set(account.home, folders);
    return folders;
  }

  function isInOwnPlace(path: string, account: Account): boolean {
    if (USUAL_PLACE.test(path)) return true;
    return [chosenBy(account), ...chosen.values()].some((folders) => folders.includes(dirname(path)));
  }

  const sessions: TextFormat = {
    // OpenClaw writes the same records.
    onlyAt: isInOwnPlace,
    matchesRecord: isLogRecord,
    matchesDamagedHeader: isLogHeader,
    expectedAt: /\/sessions\/--[^/]*--\/[^/]+\.jsonl$/,
    createSource: (file) =>
      transcriptSource({ runtime: context.runtime, ...file }, (saved) =>
        piParser(context, sessionIdFromPath(file.path), saved),
      ),
    // Names start with the time, so a session is read before its forks, even those in another project.
    sortKeys: (paths) => paths.map((path) => ({ group: `${context.runtime}/${basename(path)}` })),
  };
  return {
    defaultLocations: (account) => [
      ...toLocations(agentFolders(account), ["sessions"]),
      ...toLocations(chosenBy(account), ["."]),
    ],
    ignoredFiles: /^(?:auth|oauth|mcp-auth)\.json$/,
    guarded: {
      tools: /^(?:bash|powershell|read|write|edit|grep|find|ls)$/,
      folders: (file, account) => [dirname(dirname(file)), ...chosenBy(account)],
    },
    textFormats: [sessions],
  };
}
