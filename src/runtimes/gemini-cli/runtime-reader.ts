import { dirname, join } from "node:path";
import type { Reader, TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parsePathVariable, toLocations } from "../shared/discovery/paths.ts";
import { documentSource } from "../shared/stream/document-source.ts";
import { transcriptSource } from "../shared/stream/file-source.ts";
import { chatParser, isChatHeader, isModelMessage } from "./chat.ts";
import { chatDocument, isChatDocument, isWrittenByQwen } from "./chat-document.ts";
import { GEMINI_CLI_OTLP } from "./otlp.ts";

const DOCUMENT_PATH = /\/\.gemini\/tmp\/[^/]+\/chats\/(?:session-|[^/]+\/)[^/]+\.json$/;

export function createReader(context: RuntimeContext): Reader {
  const { runtime } = context;
  const lines: TextFormat = {
    matchesRecord: (record) => (isChatHeader(record) && !isChatDocument(record)) || isModelMessage(record),
    matchesDamagedHeader: isChatHeader,
    expectedAt: /\/\.gemini\/tmp\/[^/]+\/chats\/(?:[^/]+\/)?[^/]+\.jsonl$/,
    createSource: (file) => transcriptSource({ runtime, ...file }, (saved) => chatParser(context, file.path, saved)),
  };
  const documents: TextFormat = {
    // The file is emptied before each write, so its content may not show what it is.
    matchesPath: (path) => DOCUMENT_PATH.test(path),
    matchesRecord: (record) => isChatDocument(record) && !isWrittenByQwen(record),
    matchesDocument: (start) => documents.matchesRecord(start),
    createSource: (file) => documentSource({ runtime, ...file }, chatDocument(context, file.path)),
  };
  return {
    defaultLocations({ env, home }) {
      // Under the macOS sandbox, chats are kept in `.cache`.
      const homes = [parsePathVariable(env.GEMINI_CLI_HOME, home), home, join(home, ".cache")];
      return toLocations(
        homes.map((folder) => folder && join(folder, ".gemini")),
        ["tmp"],
      );
    },
    // Large tool outputs are kept there, and one of them may be a transcript that a command printed.
    ignoredFolders: ["tool-outputs", "tool_output"],
    // A checkpoint is a copy of a chat's history. The name of an automatic one is a time, a file and a tool.
    ignoredFiles:
      /^(?:oauth_creds|gemini-credentials|(?:mcp|a2a)-oauth-tokens[\w-]*|checkpoint(?:-.*)?|\d{4}-\d\d-\d\dT[\d_-]+Z-.*-(?:replace|edit|write_file))\.json$/,
    guarded: {
      tools: /^(?:run_shell_command|read_file|write_file|replace|web_fetch|mcp_.+)$/,
      folders: (file) => [dirname(file)],
    },
    textFormats: [lines, documents],
    otlp: GEMINI_CLI_OTLP,
  };
}
