import type { Batch, CursorLookup, ReadApart, Source, Transcript } from "../../source.ts";
import type { SourceFile } from "../stream/file-source.ts";

export type BuildSource = (file: SourceFile) => Promise<Source>;

/**
 * Stands for a transcript's file, and builds its source again for each use. A source with its parser and wrappers takes
 * several times the memory, and a scan holds all that it found until it ends.
 */
export function rebuiltSource({ runtime, path, bytes }: SourceFile, build: BuildSource): Source {
  const source: Source = {
    runtime,
    path,
    bytes,
    listsWithoutOpening: true,
    read: (cursors, except) => read(build(source), cursors, except),
    listTranscripts: (cursors) => listTranscripts(build(source), cursors),
  };
  return source;
}

async function* read(built: Promise<Source>, cursors: CursorLookup, except?: ReadApart): AsyncIterable<Batch> {
  yield* (await built).read(cursors, except);
}

async function listTranscripts(built: Promise<Source>, cursors: CursorLookup): Promise<Transcript[]> {
  return (await (await built).listTranscripts?.(cursors)) ?? [];
}
