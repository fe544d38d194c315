import { REPLAY_FORMAT } from "../../../contracts/mod.ts";
import type { TextFormat } from "../../reader.ts";
import { fileSource } from "../stream/file-source.ts";

/** The replay files that a scan writes. One that is given as a PATH is read like a transcript. */
export const REPLAY_FILES: TextFormat = {
  matchesRecord: (record) => record.format === REPLAY_FORMAT,
  async createSource(file) {
    // Imported only when needed, because compiling its schema would slow down every start.
    const { replayParser } = await import("./replay-parser.ts");
    return fileSource({ runtime: "replay", ...file }, replayParser);
  },
  sortKeys: (paths) => paths.map(() => ({ stage: "replays" })),
};
