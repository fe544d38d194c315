import { basename, dirname } from "node:path";
import { CLAUDE_CODE, claudeCodeParser } from "../../claude-code/transcript.ts";
import { CODEX, codexParser } from "../../codex/rollout.ts";
import { configAuditParser } from "../../openclaw/config-audit.ts";
import { agentParts, stateParts } from "../../openclaw/database-parts.ts";
import { classifyDatabase, isOpenClawDatabaseName, readOpenClawSchema } from "../../openclaw/database-schema.ts";
import { isCheckpoint, sessionIdFromFileName } from "../../openclaw/file-names.ts";
import { gatewayLogSource, isGatewayLogName } from "../../openclaw/gateway-log.ts";
import type { SessionIndex } from "../../openclaw/session-index.ts";
import { OPENCLAW, openClawParser, type TranscriptOrigin } from "../../openclaw/transcript.ts";
import type { Source } from "../../source.ts";
import type { ParserFactory } from "../records/parser.ts";
import { databaseSource } from "../sqlite/database-source.ts";
import { RuntimeDatabase } from "../sqlite/runtime-database.ts";
import { fileSource } from "../stream/file-source.ts";
import { openFile } from "../stream/input.ts";
import { isPresent } from "../stream/presence.ts";
import { codeOf, describeReadError } from "../stream/read-errors.ts";
import { type Format, sniff } from "./detect-format.ts";
import type { Inspection, SourceMemo } from "./memo.ts";

/** Files that lie beside transcripts and are none. Those with credentials are named so that they are never opened. */
const SIDE_FILE =
  /\.trajectory[.-]|\.lock$|\.meta\.json$|-(?:wal|shm|journal)$|^(?:sessions|auth|auth-profiles|\.credentials)\.json$|^journal\.jsonl$/;
const TELEMETRY_NAME = /\.(?:jsonl|ndjson)(?:\.|$)/;
/** Where a runtime keeps nothing but transcripts, so that one we do not recognise is a gap worth reporting. */
const TRANSCRIPT_PLACE =
  /\/agents\/[^/]+\/sessions\/(?:cold\/)?[^/]+\.jsonl[^/]*$|\/rollout-[^/]+\.jsonl(?:\.zst)?$|\/\.claude\/projects\/[^/]+\/[^/]+\.jsonl$/;
const THREAD_IN_NAME = /^rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([^_.]+)/;

export type Recognition =
  { kind: "source"; source: Source; format: Format } | { kind: "skip" | "error"; reason: string } | { kind: "other" };

export interface RecogniseOptions {
  /** The user named this very file. */
  named: boolean;
  index: SessionIndex;
  memo?: SourceMemo;
}

const OTHER: Recognition = { kind: "other" };

/** Decides what a regular file is, by its real path. */
export async function recognise(path: string, { named, index, memo }: RecogniseOptions): Promise<Recognition> {
  const name = basename(path);
  const hasPlainTwin = !named && name.endsWith(".jsonl.zst") && isPresent(path.slice(0, -".zst".length));
  if (SIDE_FILE.test(name) || hasPlainTwin) return OTHER;
  const isRuntimeDatabase = isOpenClawDatabaseName(path);
  const likely = named || isRuntimeDatabase || TELEMETRY_NAME.test(name) || isGatewayLogName(path);
  try {
    const { format, bytes, hasBegun } = await (memo?.recall(path, () => inspect(path, likely)) ??
      inspect(path, likely));
    if (format === "sqlite") return await recogniseDatabase(path, bytes);
    if (format === "gateway-log") return { kind: "source", source: gatewayLogSource(path, bytes), format };
    if (format !== undefined) {
      const [runtime, createParser] = await readerOf(format, path, index);
      return { kind: "source", source: fileSource({ runtime, path, bytes }, createParser), format };
    }
    if (isRuntimeDatabase && bytes > 0) return { kind: "error", reason: "not an SQLite database" };
    const isGap = hasBegun && TRANSCRIPT_PLACE.test(path);
    return isGap ? { kind: "skip", reason: "not in a transcript format that this release knows" } : OTHER;
  } catch (error) {
    // The runtimes rename and remove files all the time.
    if (!likely || codeOf(error) === "ENOENT") return OTHER;
    return { kind: isRuntimeDatabase ? "error" : "skip", reason: describeReadError(error) };
  }
}

async function inspect(path: string, likely: boolean): Promise<Inspection> {
  using input = openFile(path);
  const hasBegun = input.sealed || input.size > input.head.length || input.head.includes("\n");
  const format = isGatewayLogName(path) ? "gateway-log" : await sniff(input, likely);
  return { format, bytes: input.size, hasBegun };
}

async function recogniseDatabase(path: string, bytes: number): Promise<Recognition> {
  using probe = new RuntimeDatabase(path);
  const found = classifyDatabase(await probe.read(readOpenClawSchema), path);
  if (found.kind === "unknown") return { kind: "error", reason: found.reason };
  if (found.kind === "other") return OTHER;
  const listParts = found.kind === "agent" ? agentParts : stateParts;
  const source = databaseSource({ runtime: OPENCLAW, path, bytes }, (database) => listParts({ database, path }));
  return { kind: "source", source, format: "sqlite" };
}

async function readerOf(
  format: Exclude<Format, "sqlite" | "gateway-log">,
  path: string,
  index: SessionIndex,
): Promise<[runtime: string, ParserFactory]> {
  switch (format) {
    case "openclaw":
      return [OPENCLAW, (saved) => openClawParser(originOf(path, index), saved)];
    case "config-audit":
      return [OPENCLAW, (saved) => configAuditParser(path, saved)];
    case "claude-code":
      return [CLAUDE_CODE, (saved) => claudeCodeParser(sessionIdFromFileName(path), saved)];
    case "codex":
      return [
        CODEX,
        (saved) => codexParser(THREAD_IN_NAME.exec(basename(path))?.[1] ?? sessionIdFromFileName(path), saved),
      ];
    case "replay":
      // Loaded late, because compiling its schema would slow every start.
      return ["replay", (await import("../secops-files/replay-parser.ts")).replayParser];
  }
}

function originOf(path: string, index: SessionIndex): TranscriptOrigin {
  return {
    id: sessionIdFromFileName(path),
    overridesHeader: isCheckpoint(path),
    namesOf: (id) => index(dirname(path), id),
  };
}
