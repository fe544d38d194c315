import type { Batch, CursorLookup, ReadApart, Source, Transcript } from "../../source.ts";
import type { SourceFile } from "../stream/file-source.ts";

export type BuildSource = (file: SourceFile) => Promise<Source>;

type Rebuilt = SourceFile & { build: BuildSource };

/**
 * Stands for a transcript's file, and builds its source again for each use. A scan holds all that it found until it
 * ends, and closures would take several times the memory, so these share their methods.
 */
export function rebuiltSource({ runtime, path, bytes }: SourceFile, build: BuildSource): Source & Rebuilt {
  return { runtime, path, bytes, listsWithoutOpening: true, build, read, listTranscripts };
}

async function* read(this: Rebuilt, cursors: CursorLookup, except?: ReadApart): AsyncIterable<Batch> {
  yield* (await this.build(this)).read(cursors, except);
}

async function listTranscripts(this: Rebuilt, cursors: CursorLookup): Promise<Transcript[]> {
  return (await (await this.build(this)).listTranscripts?.(cursors)) ?? [];
}
