/** Decides what a file is, and so which runtime reads it. */
import { basename } from "node:path";
import { codeOf } from "../../../base/mod.ts";
import type { Account, DatabaseFormat, FoundFile, Reader, Recognition, Search, TextFormat } from "../../reader.ts";
import { REPLAY_FILES } from "../secops-files/replay-format.ts";
import { RuntimeDatabase } from "../sqlite/runtime-database.ts";
import { openFile } from "../stream/input.ts";
import { isPresent } from "../stream/presence.ts";
import { describeReadError } from "../stream/read-errors.ts";
import { detectFormat } from "./detect-format.ts";
import type { Inspection, SourceMemo } from "./memo.ts";
import { resemblesTranscript } from "./resembles-transcript.ts";

/** Lock files, and the files that SQLite keeps beside a database. */
const SIDE_FILE = /\.lock$|-(?:wal|shm|journal)$/;
const JSON_LINES_NAME = /\.(?:jsonl|ndjson)(?:\.|$)/;
const OTHER: Recognition = { kind: "other" };
const UNKNOWN_TRANSCRIPT: Recognition = {
  kind: "skip",
  reason: "looks like a transcript, but is not in a format that this release knows",
};

/** `common` are the formats that belong to no one runtime. */
export function createRecogniser(
  readers: Reader[],
  { common, account, memo }: { common: TextFormat[]; account: Account; memo?: SourceMemo },
): Search["recognise"] {
  const ignored = [SIDE_FILE, ...readers.flatMap(({ ignoredFiles }) => ignoredFiles ?? [])];
  const formats = [REPLAY_FILES, ...common, ...readers.flatMap(({ textFormats = [] }) => textFormats)];
  const databases = readers.flatMap(({ databaseFormats = [] }) => databaseFormats);
  const general = formats.filter(({ onlyAt }) => onlyAt === undefined);
  const formatsAt = (path: string) => [...formats.filter(({ onlyAt }) => onlyAt?.(path, account)), ...general];

  return async (path, isNamed) => {
    const name = basename(path);
    const hasUncompressedCopy = !isNamed && name.endsWith(".jsonl.zst") && isPresent(path.slice(0, -".zst".length));
    if (ignored.some((pattern) => pattern.test(name)) || hasUncompressedCopy) return OTHER;
    const shouldBeDatabase = databases.some(({ matchesPath }) => matchesPath(path));
    const byPath = formats.find(({ matchesPath }) => matchesPath?.(path));
    const isLikely = isNamed || shouldBeDatabase || byPath !== undefined || JSON_LINES_NAME.test(name);
    try {
      const inspectNow = (): Promise<Inspection> =>
        inspect(path, formats, { candidates: formatsAt(path), byPath, isLikely });
      const inspection = await (memo?.recall(path, inspectNow) ?? inspectNow());
      const { format: index, bytes, hasBegun } = inspection;
      if (index === "sqlite") return await recogniseDatabase({ path, bytes }, databases);
      const format = index === undefined ? undefined : formats[index];
      if (format) return { kind: "source", source: await format.createSource({ path, bytes }), format };
      if (shouldBeDatabase && bytes > 0) return { kind: "error", reason: "not an SQLite database" };
      const isExpected = hasBegun && formats.some(({ expectedAt }) => expectedAt?.test(path));
      if (isExpected) return { kind: "skip", reason: "not in a transcript format that this release knows" };
      return inspection.resemblesTranscript ? UNKNOWN_TRANSCRIPT : OTHER;
    } catch (error) {
      // Runtimes rename and remove files all the time, so a file that has just gone is not worth reporting.
      if (!isLikely || codeOf(error) === "ENOENT") return OTHER;
      return { kind: shouldBeDatabase ? "error" : "skip", reason: describeReadError(error) };
    }
  };
}

async function inspect(
  path: string,
  formats: TextFormat[],
  { candidates, byPath, isLikely }: { candidates: TextFormat[]; byPath: TextFormat | undefined; isLikely: boolean },
): Promise<Inspection> {
  using input = openFile(path);
  const hasBegun = input.sealed || input.size > input.head.length || input.head.includes("\n");
  const format = byPath ?? (await detectFormat(input, candidates, isLikely));
  return {
    format: typeof format === "object" ? formats.indexOf(format) : format,
    bytes: input.size,
    hasBegun,
    resemblesTranscript: format === undefined && hasBegun && (await resemblesTranscript(basename(path), input)),
  };
}

async function recogniseDatabase(file: FoundFile, formats: DatabaseFormat[]): Promise<Recognition> {
  using database = new RuntimeDatabase(file.path);
  for (const format of formats) {
    const found = await format.recognise(file, database);
    if (found === undefined) continue;
    return "error" in found ? { kind: "error", reason: found.error } : { kind: "source", ...found, format: "sqlite" };
  }
  return OTHER;
}
