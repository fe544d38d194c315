import { isWithin } from "../../base/files/mod.ts";
import type { Reader, TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { stringOf } from "../shared/records/json.ts";
import { versionInNewestFile } from "../shared/versions.ts";
import { createDatabaseFormat, readDatabaseVersion } from "./database.ts";
import { createExportFormat } from "./export-format.ts";
import { defaultLocations, startWatchSearch } from "./locations.ts";
import { OPENCODE_OTLP } from "./otlp.ts";
import { SESSION_FILE, sessionClock } from "./storage-layout.ts";
import { storageSource } from "./storage-source.ts";

export function createReader(context: RuntimeContext): Reader {
  const sessionFiles: TextFormat = {
    matchesPath: (path) => SESSION_FILE.test(path),
    // Away from its messages, a session's own file holds nothing to read.
    matchesRecord: () => false,
    // A fork repeats its original's calls, which belong to the session that is read first.
    sortKeys: (paths) => paths.map((path) => ({ group: context.runtime, time: sessionClock(path) })),
    createSource: (file) => storageSource(file, context),
  };
  return {
    defaultLocations,
    // The first has the secrets of shared sessions. The second has large outputs, which may be printed transcripts.
    ignoredFolders: ["session_share", "tool-output"],
    // Messages and parts are read through their session.
    ignoredFiles: /^(?:mcp-)?auth\.json$|^(?:msg|prt)_[0-9a-f]{12}\w{14}\.json$/,
    guarded: {
      tools: /^(?:bash|read|write|edit|apply_patch|grep|glob|webfetch)$/,
      folders: (file, account) =>
        isWithin(file, account.env.XDG_CONFIG_HOME || account.home)
          ? defaultLocations(account).map(({ folder }) => folder)
          : [],
    },
    textFormats: [sessionFiles, createExportFormat(context)],
    databaseFormats: [createDatabaseFormat(context)],
    startStateSearch: (search) => startWatchSearch(search, context.runtime),
    otlp: OPENCODE_OTLP,
    version: { tested: "1.19.5", read: readVersion },
  };
}

async function readVersion(paths: string[]): Promise<string | undefined> {
  const database = paths.find((path) => !path.endsWith(".json"));
  if (database !== undefined) return stringOf(await readDatabaseVersion(database));
  return versionInNewestFile(paths, /"version":\s*"([^"]+)"/);
}
