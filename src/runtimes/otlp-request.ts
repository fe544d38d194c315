import { listOtlpFormats, loadReaders } from "./readers.ts";
import { RUNTIMES } from "./registry.ts";
import type { OtlpBody } from "./shared/otlp/body.ts";
import { readRecords } from "./shared/otlp/read-records.ts";
import { emptyBatch } from "./shared/stream/batch.ts";
import type { Batch, CursorLookup } from "./source.ts";

/** Small enough that a caller who stops between batches does so soon. */
const RECORDS_PER_BATCH = 200;

/** Yields a decoded request's events, once. Add each batch's cursors to `cursors` before taking the next. */
export type OtlpRequest = (cursors: CursorLookup) => Iterable<Batch>;

/** The function that it returns decodes a body at once, and throws an `OtlpError` if it cannot. */
export async function loadOtlpDecoder(): Promise<(body: OtlpBody, locator: string) => OtlpRequest> {
  const { decodeBody } = await import("./shared/otlp/body.ts");
  const formats = listOtlpFormats(await loadReaders(RUNTIMES), RUNTIMES);
  return (body, locator) => {
    const records = decodeBody(body);
    return function* (cursors) {
      while (records.length > 0) {
        const batch = emptyBatch();
        readRecords(records.splice(0, RECORDS_PER_BATCH), batch, { formats, locator, cursors });
        yield batch;
      }
    };
  };
}
