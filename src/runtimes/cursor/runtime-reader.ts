import { join } from "node:path";
import { isWithin } from "../../base/files/mod.ts";
import type { Account, Location, Reader, TextFormat } from "../reader.ts";
import type { RuntimeContext } from "../runtime.ts";
import { listNamesIfReadable, parsePathVariable, toLocations } from "../shared/discovery/paths.ts";
import { transcriptSource } from "../shared/stream/file-source.ts";
import { createDatabaseFormat } from "./database.ts";
import { cursorParser, isCursorRecord } from "./transcript.ts";

export function createReader(context: RuntimeContext): Reader {
  const transcripts: TextFormat = {
    opening: /^\{"role":"(?:user|assistant)","message":\{"content":\[/,
    matchesRecord: isCursorRecord,
    expectedAt: /\/agent-transcripts\/.+\.(?:jsonl|txt)$/,
    createSource: (file) =>
      transcriptSource({ runtime: context.runtime, ...file }, (saved) => cursorParser(context, file.path, saved)),
    // The editor's database has the times and the results, so its copy of a call is the one to keep.
    sortKeys: (paths) => paths.map(() => ({ stage: "copies-of-databases" })),
  };
  return {
    defaultLocations,
    // Large tool outputs are kept there, and one of them may be a transcript that a command printed.
    ignoredFolders: ["agent-tools"],
    ignoredFiles: /^(?:mcp-)?auth\.json$/,
    guarded: {
      tools: /^(?:Shell|run_terminal_(?:cmd|command|command_v2))$/,
      folders: (file, account) =>
        isWithin(file, account.home) ? defaultLocations(account).map(({ folder }) => folder) : [],
    },
    textFormats: [transcripts],
    databaseFormats: [createDatabaseFormat(context)],
  };
}

function defaultLocations({ env, home }: Account): Location[] {
  const agents = toLocations([parsePathVariable(env.CURSOR_CONFIG_DIR, home), join(home, ".cursor")], []);
  const bases = [
    ...[env.XDG_CONFIG_HOME, env.APPDATA].map((value) => parsePathVariable(value, home)),
    join(home, process.platform === "darwin" ? "Library/Application Support" : ".config"),
  ];
  // A home may have been copied from the other system.
  const other = join(home, process.platform === "darwin" ? ".config" : "Library/Application Support");
  if (listNamesIfReadable(other).includes("Cursor")) bases.push(other);
  return [
    ...agents.map(({ folder }) => ({
      folder,
      entries: listProjects(folder),
      watched: ["projects"],
    })),
    ...toLocations(
      bases.map((base) => base && join(base, "Cursor")),
      ["User/globalStorage/state.vscdb"],
    ),
  ];
}

/** A project's folder also has terminals' logs and sign-in tokens. If none can be listed, the search says why. */
function listProjects(folder: string): string[] {
  const names = listNamesIfReadable(join(folder, "projects"));
  return names.length === 0 ? ["projects"] : names.map((name) => `projects/${name}/agent-transcripts`);
}
