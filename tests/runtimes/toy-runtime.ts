/** A whole runtime in one file. It keeps `~/.toy/chats/*.jsonl`, with one record for each tool call. */
import { join } from "node:path";
import { fieldsOf } from "../../src/base/mod.ts";
import type { Reader } from "../../src/runtimes/reader.ts";
import type { Runtime, RuntimeContext } from "../../src/runtimes/runtime.ts";
import { parsePathVariable, toLocations, transcriptName } from "../../src/runtimes/shared/discovery/paths.ts";
import { callEvent } from "../../src/runtimes/shared/records/events.ts";
import type { Parser } from "../../src/runtimes/shared/records/parser.ts";
import { fileSource } from "../../src/runtimes/shared/stream/file-source.ts";
import { describeRead } from "../../src/runtimes/shared/tools/files.ts";
import { describeCommand } from "../../src/runtimes/shared/tools/shell.ts";

export const toy: Runtime = {
  name: "toy",
  displayName: "Toy",
  ownFolder: /\.toy/,
  profile: { paths: { credentials: "~/.toy/token" } },
  // Its `message` has the name of one of OpenClaw's tools, and another meaning.
  tools: { Peek: describeRead, message: describeCommand },
  loadReader: async () => ({ createReader }),
};

function createReader(context: RuntimeContext): Reader {
  return {
    defaultLocations: ({ env, home }) =>
      toLocations([parsePathVariable(env.TOY_HOME, home), join(home, ".toy")], ["chats"]),
    ignoredFolders: ["toy-cache"],
    ignoredFiles: /^toy-login\./,
    textFormats: [
      {
        matchesRecord: (record) => typeof record.toyTool === "string",
        expectedAt: /\/\.toy\/chats\/[^/]+\.jsonl$/,
        createSource: (file) =>
          fileSource({ runtime: context.runtime, ...file }, (saved) => toyParser(context, file.path, saved)),
      },
    ],
  };
}

function toyParser(context: RuntimeContext, path: string, saved: object | undefined): Parser {
  const state = (saved as { calls: number } | undefined) ?? { calls: 0 };
  const session = { runtime: context.runtime, id: transcriptName(path), thread: "" };
  return {
    state,
    read(record, locator, { events }) {
      const tool = String(record.toyTool);
      const call = { tool, description: context.describeCall(tool, fieldsOf(record.args)), folders: {}, counted: true };
      events.push(callEvent({ session, time: 0, locator }, { key: `call ${++state.calls}` }, call));
      return undefined;
    },
  };
}
