import { explainStoreError, type Store } from "../../../db/mod.ts";
import { counted, LIMITS, messageOf } from "../../base/mod.ts";
import { loadOtlpDecoder, OtlpError } from "../../runtimes/mod.ts";
import { describeWithheldCalls, type StoredExport, storeExport } from "../../scan/mod.ts";
import { EXPORT_PLACE, type ExportRequest, type IntakeResponse } from "./messages.ts";

const BUSY: IntakeResponse = { code: "unavailable", message: "The store is busy" };

export interface ReceiverOptions {
  warn(message: string): void;
  /** Called when there may be events that the rules have not seen. */
  onStored(): void;
}

/** Returns the function that stores one request. It never throws. Await each call before making the next. */
export async function createExportReceiver(
  store: Store,
  { warn, onStored }: ReceiverOptions,
): Promise<(request: ExportRequest) => Promise<IntakeResponse>> {
  const decode = await loadOtlpDecoder();
  return async ({ body, sender, deadline }) => {
    if (Date.now() > deadline) return BUSY;
    const place = EXPORT_PLACE + sender;
    try {
      const start = Date.now();
      const request = decode(body, place);
      // Decoding leaves many times the body's size behind.
      if (body.bytes.length > LIMITS.wholeRecordBytes) Bun.gc(true);
      // Decoding does not count, or on a busy machine each attempt at a large request would store the same first batch.
      const storeBy = deadline + Date.now() - start;
      const stored = await storeExport(store, request, { place, bytes: body.bytes.length, deadline: storeBy });
      onStored();
      if (!stored.isComplete) return BUSY;
      return { receipt: { rejected: stored.rejected, message: describeProblems(stored) } };
    } catch (error) {
      if (error instanceof OtlpError) {
        const code = error.kind === "too-large" ? "payload_too_large" : "malformed_payload";
        return { code, message: `Cannot read the body: ${error.message}` };
      }
      const explained = explainStoreError(error, store.path);
      warn(`Cannot store an OTLP request: ${messageOf(explained)}`);
      if (explained !== error) return { code: "unavailable", message: "The store cannot be used just now" };
      return { code: "internal_error", message: "The request failed, and the server's log says why" };
    }
  };
}

function describeProblems({ rejected, firstSkip, withheldCalls }: StoredExport): string {
  const skipped = firstSkip && `Skipped ${counted(rejected, "record")}: ${firstSkip.reason}`;
  return [skipped, withheldCalls > 0 && describeWithheldCalls(withheldCalls)].filter(Boolean).join(". ");
}
