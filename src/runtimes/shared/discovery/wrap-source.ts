import type { Batch, Source } from "../../source.ts";

/** A source whose batches pass through `wrap`, whether they are read from it or from one of its transcripts. */
export function wrapSource(source: Source, wrap: (batches: AsyncIterable<Batch>) => AsyncIterable<Batch>): Source {
  const listTranscripts = source.listTranscripts?.bind(source);
  return {
    ...source,
    read: (cursors, except) => wrap(source.read(cursors, except)),
    listTranscripts:
      listTranscripts &&
      (async (cursors) =>
        (await listTranscripts(cursors)).map((transcript) => ({
          ...transcript,
          read: (cursor, batchBytes) => wrap(transcript.read(cursor, batchBytes)),
        }))),
  };
}
