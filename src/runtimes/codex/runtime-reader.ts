import { basename, dirname, join } from "node:path";
import type { Reader, TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parsePathVariable, toLocations, transcriptName } from "../shared/discovery/paths.ts";
import { transcriptSource } from "../shared/stream/file-source.ts";
import { versionInNewestFile } from "../shared/versions.ts";
import { CODEX_OTLP } from "./otlp.ts";
import { codexParser, isCodexRecord } from "./rollout.ts";

const SESSION_ID_IN_NAME = /^rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([^_.]+)/;

export function createReader(context: RuntimeContext): Reader {
  const rollouts: TextFormat = {
    opening: /^\{"timestamp":"[^"]*",(?:"\w+":\d+,)?"type":"session_meta","payload":\{/,
    matchesRecord: isCodexRecord,
    expectedAt: /\/rollout-[^/]+\.jsonl(?:\.zst)?$/,
    createSource: (file) =>
      transcriptSource({ runtime: context.runtime, ...file }, (saved) =>
        codexParser(context, sessionIdFromFileName(file.path), saved),
      ),
  };
  return {
    defaultLocations: ({ env, home }) =>
      toLocations([parsePathVariable(env.CODEX_HOME, home), join(home, ".codex")], ["sessions", "archived_sessions"]),
    ignoredFiles: /^auth\.json$/,
    guarded: {
      tools: /^(?:exec_command|shell|shell_command|apply_patch|mcp__.+)$/,
      folders: (file) => [dirname(file)],
    },
    textFormats: [rollouts],
    otlp: CODEX_OTLP,
    version: { tested: "0.177.3", read: (paths) => versionInNewestFile(paths, /"cli_version":\s*"([^"]+)"/) },
  };
}

function sessionIdFromFileName(path: string): string {
  return SESSION_ID_IN_NAME.exec(basename(path))?.[1] ?? transcriptName(path);
}
