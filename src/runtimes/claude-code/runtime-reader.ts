import { dirname, join } from "node:path";
import type { Reader, TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parsePathVariable, toLocations, transcriptName } from "../shared/discovery/paths.ts";
import { transcriptSource } from "../shared/stream/file-source.ts";
import { versionInNewestFile } from "../shared/versions.ts";
import { CLAUDE_CODE_OTLP } from "./otlp.ts";
import { claudeCodeParser, isClaudeCodeRecord } from "./transcript.ts";

export function createReader(context: RuntimeContext): Reader {
  const transcripts: TextFormat = {
    opening: /^\{"parentUuid":(?:null|"[^"]*"),"isSidechain":/,
    matchesRecord: isClaudeCodeRecord,
    expectedAt: /\/\.claude\/projects\/[^/]+\/[^/]+\.jsonl$/,
    createSource: (file) =>
      transcriptSource({ runtime: context.runtime, ...file }, (saved) =>
        claudeCodeParser(context, transcriptName(file.path), saved),
      ),
  };
  return {
    defaultLocations: ({ env, home }) =>
      toLocations([parsePathVariable(env.CLAUDE_CONFIG_DIR, home), join(home, ".claude")], ["projects"]),
    // Large tool outputs are kept there, and one of them may be a transcript that a command printed.
    ignoredFolders: ["tool-results"],
    ignoredFiles: /\.meta\.json$|^\.credentials\.json$|^journal\.jsonl$/,
    guarded: {
      tools: /^(?:Bash|PowerShell|Read|Write|Edit|MultiEdit|NotebookEdit|Grep|Glob|WebFetch|mcp__.+)$/,
      folders: (file) => [dirname(file)],
    },
    textFormats: [transcripts],
    otlp: CLAUDE_CODE_OTLP,
    version: { tested: "2.1.358", read: (paths) => versionInNewestFile(paths, /"version":\s*"([^"]+)"/) },
  };
}
