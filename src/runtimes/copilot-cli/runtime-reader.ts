import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Account, Location, Reader, SortKey, TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parsePathVariable, toLocations, transcriptName } from "../shared/discovery/paths.ts";
import { documentSource } from "../shared/stream/document-source.ts";
import { transcriptSource } from "../shared/stream/file-source.ts";
import { versionInNewestFile } from "../shared/versions.ts";
import { historyEvents, isHistoryDocument } from "./history.ts";
import { COPILOT_CLI_OTLP } from "./otlp.ts";
import { copilotParser, isCopilotRecord } from "./transcript.ts";

export function createReader(context: RuntimeContext): Reader {
  const { runtime } = context;
  const eventLogs: TextFormat = {
    opening: /^\{"type":"session\.start","data":\{"sessionId":/,
    matchesRecord: isCopilotRecord,
    matchesDamagedHeader: (record) => record.type === "session.start" && isCopilotRecord(record),
    expectedAt: /\/session-state\/(?:[^/]+\/events|[^/]+)\.jsonl$/,
    createSource: (file) =>
      transcriptSource({ runtime, ...file }, (saved) => copilotParser(context, sessionIdFromPath(file.path), saved)),
    sortKeys: (paths) => paths.map((path) => oldestFirst(runtime, path)),
  };
  const documents: TextFormat = {
    matchesRecord: isHistoryDocument,
    matchesDocument: isHistoryDocument,
    expectedAt: /\/history-session-state\/session_[^/]+\.json$/,
    createSource: (file) =>
      documentSource(
        { runtime, ...file },
        {
          listRecords: historyEvents,
          lists: ["chatMessages", "timeline"],
          createParser: () => copilotParser(context, basename(file.path), undefined),
        },
      ),
  };
  return {
    defaultLocations,
    // Backups of the workspace's files, which may be anything.
    ignoredFolders: ["rewind-snapshots", "mcp-oauth-config", "mcp-secrets"],
    // The search index repeats a part of each transcript.
    ignoredFiles: /^session-store\.db$/,
    guarded: {
      tools: /^(?:bash|powershell|view|create|edit|apply_patch|web_fetch|mcp__.+)$/,
      folders: (file) => [dirname(dirname(file))],
    },
    textFormats: [eventLogs, documents],
    otlp: COPILOT_CLI_OTLP,
    version: { tested: "1.0.102", read: (paths) => versionInNewestFile(paths, /"copilotVersion":\s*"([^"]+)"/) },
  };
}

/** Early releases put their folder under `XDG_STATE_HOME` if that is set. */
function defaultLocations({ env, home }: Account): Location[] {
  const parents = [env.XDG_STATE_HOME, env.XDG_CONFIG_HOME].flatMap((value) => parsePathVariable(value, home) ?? []);
  const folders = [...parents, home].map((parent) => join(parent, ".copilot"));
  return toLocations(
    [parsePathVariable(env.COPILOT_HOME, home), ...folders],
    ["session-state", "history-session-state"],
  );
}

function sessionIdFromPath(path: string): string {
  const name = transcriptName(path);
  return name === "events" ? basename(dirname(path)) : name;
}

/** A fork starts with a copy of its parent's events, which stay the parent's if that is read first. */
function oldestFirst(group: string, path: string): SortKey {
  try {
    return { group, time: statSync(path).birthtimeMs };
  } catch {
    // The error is reported when the source itself is read.
    return { group };
  }
}
