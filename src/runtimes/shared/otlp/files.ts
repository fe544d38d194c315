/** Exports that were saved to files: a JSON request on each line, or the protobuf body of one request. */
import { basename } from "node:path";
import { fieldsOf, LIMITS } from "../../../base/mod.ts";
import type { FoundFile, SortKey, TextFormat } from "../../reader.ts";
import type { Batch, CursorLookup, Source } from "../../source.ts";
import { type Parser, reportProblem } from "../records/parser.ts";
import { emptyBatch } from "../stream/batch.ts";
import { encodeCursor, isFinished } from "../stream/cursor-encoding.ts";
import { fileSource } from "../stream/file-source.ts";
import { type Input, openFile } from "../stream/input.ts";
import { UNKNOWN_SERVICE } from "./gen-ai.ts";
import { decodeJson } from "./json.ts";
import { type BoundFormat, type ReadOptions, readRecords } from "./read-records.ts";
import { OTLP_LIMITS, OtlpError } from "./record.ts";
import { isExportRequest, listRecords, type SplitRequest } from "./request.ts";

/** A line that a request could be is split into records, and not shortened. */
const LINES = { wholeBytes: OTLP_LIMITS.bodyBytes };
/** Protobuf does not say what it holds, so the name must. */
const PROTOBUF_NAME = /^(?:.*[._-])?(logs|traces)(?:[._-].*)?\.(?:pb|binpb)$/;

export function otlpFileFormats(formats: readonly BoundFormat[]): TextFormat[] {
  // After the transcripts, which hold more of the same calls.
  const sortKeys = (paths: string[]): SortKey[] => paths.map(() => ({ stage: "exports" }));
  return [
    {
      opening: /^\{"resource(?:Logs|Spans|Metrics)":\[/,
      matchesRecord: isExportRequest,
      createSource: (file) => jsonSource(file, formats),
      sortKeys,
    },
    {
      matchesPath: (path) => PROTOBUF_NAME.test(basename(path)),
      matchesRecord: () => false,
      createSource: (file) => ({
        ...file,
        runtime: UNKNOWN_SERVICE,
        read: (cursors) => readProtobuf({ formats, cursors, locator: file.path }),
      }),
      sortKeys,
    },
  ];
}

function jsonSource(file: FoundFile, formats: readonly BoundFormat[]): Source {
  const named = { ...file, runtime: UNKNOWN_SERVICE };
  return { ...named, read: (cursors) => fileSource(named, () => requestParser(formats, cursors), LINES).read(cursors) };
}

function requestParser(formats: readonly BoundFormat[], cursors: CursorLookup): Parser {
  function read(decode: () => SplitRequest, locator: string, batch: Batch): string | undefined {
    try {
      const split = decode();
      if (!isExportRequest(fieldsOf(split.request))) return "not an OTLP request";
      readRecords(listRecords(split), batch, { formats, locator, cursors });
      return undefined;
    } catch (error) {
      return reasonOf(error);
    }
  }

  return {
    state: {},
    read: (request, locator, batch) => read(() => ({ request }), locator, batch),
    readText(text, locator, batch) {
      if (text.length <= LIMITS.wholeRecordBytes) return false;
      reportProblem(
        batch,
        locator,
        read(() => decodeJson(Buffer.from(text)), locator, batch),
      );
      return true;
    },
  };
}

async function* readProtobuf(options: ReadOptions): AsyncIterable<Batch> {
  const { locator: path, cursors } = options;
  using input = openFile(path);
  if (isFinished(cursors(path), input.stamp)) return;
  const batch = { ...emptyBatch(), bytes: input.size };
  const { decodeProtobuf } = await import("./protobuf.ts");
  try {
    if (input.size > OTLP_LIMITS.bodyBytes) throw new OtlpError("too-large", "larger than one OTLP request may be");
    const signal = PROTOBUF_NAME.exec(basename(path))?.[1] === "traces" ? "traces" : "logs";
    readRecords(listRecords(decodeProtobuf(await readAll(input), signal)), batch, options);
  } catch (error) {
    batch.skipped.push({ locator: path, reason: reasonOf(error) });
  }
  batch.cursors.set(path, encodeCursor({}, input.stamp));
  yield batch;
}

async function readAll(input: Input): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  for await (const chunk of input.chunks(0)) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

function reasonOf(error: unknown): string {
  if (error instanceof OtlpError) return error.message;
  throw error;
}
