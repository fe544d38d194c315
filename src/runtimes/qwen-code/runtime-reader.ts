import { dirname, join } from "node:path";
import { chatDocument, isChatDocument, isWrittenByQwen } from "../gemini-cli/chat-document.ts";
import type { Reader, TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parsePathVariable, toLocations } from "../shared/discovery/paths.ts";
import { type DocumentFormat, type DocumentParser, documentSource } from "../shared/stream/document-source.ts";
import { transcriptSource } from "../shared/stream/file-source.ts";
import { versionInNewestFile } from "../shared/versions.ts";
import { QWEN_CODE_OTLP } from "./otlp.ts";
import { isQwenCodeRecord, qwenCodeParser } from "./transcript.ts";

const DOCUMENT_PATH = /\/\.qwen\/tmp\/[^/]+\/chats\/session-[^/]+\.json$/;

export function createReader(context: RuntimeContext): Reader {
  const { runtime } = context;
  const transcripts: TextFormat = {
    matchesRecord: isQwenCodeRecord,
    expectedAt: /\/\.qwen\/projects\/[^/]+\/(?:chats\/[^/.]+|subagents\/[^/]+\/agent-[^/]+)\.jsonl$/,
    createSource: (file) =>
      transcriptSource({ runtime, ...file }, (saved) => qwenCodeParser(context, file.path, saved)),
  };
  const documents: TextFormat = {
    matchesPath: (path) => DOCUMENT_PATH.test(path),
    matchesRecord: (record) => isChatDocument(record) && isWrittenByQwen(record),
    matchesDocument: (start) => documents.matchesRecord(start),
    createSource: (file) => documentSource({ runtime, ...file }, withCallCheck(chatDocument(context, file.path))),
  };
  return {
    defaultLocations: ({ env, home }) =>
      toLocations(
        [parsePathVariable(env.QWEN_RUNTIME_DIR, home), parsePathVariable(env.QWEN_HOME, home), join(home, ".qwen")],
        ["projects", "tmp"],
      ),
    ignoredFiles: /^oauth_creds\.json$|\.ledger\.jsonl$/,
    guarded: {
      tools: /^(?:run_shell_command|read_file|write_file|edit|web_fetch|mcp__.+)$/,
      folders: (file, { env, home }) => [dirname(file), parsePathVariable(env.QWEN_RUNTIME_DIR, home) ?? []].flat(),
    },
    textFormats: [transcripts, documents],
    otlp: QWEN_CODE_OTLP,
    version: { tested: "0.24.4", read: (paths) => versionInNewestFile(paths, /"version":\s*"([^"]+)"/) },
  };
}

/** Release 0.1 has a place for calls in its documents, and never fills it. Such a session was not checked. */
function withCallCheck(format: DocumentFormat): DocumentFormat {
  function createParser(): DocumentParser {
    const parser = format.createParser();
    let [isQwen, hasCalls] = [false, false];
    return {
      state: parser.state,
      read(message, locator, batch) {
        isQwen ||= isWrittenByQwen({ messages: [message] });
        hasCalls ||= "toolCalls" in message;
        return parser.read(message, locator, batch);
      },
      findProblem: () =>
        isQwen && !hasCalls ? "this early release of Qwen Code did not record its tool calls" : undefined,
    };
  }
  return { ...format, createParser };
}
