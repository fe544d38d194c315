/** The server's side of the intake. Decoding, analysis and storing are left to a thread that starts when it is needed. */
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { readNumber, type Store } from "../../../db/mod.ts";
import { LIMITS, messageOf, ProblemError } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { OTLP_LIMITS, type OtlpBody } from "../../runtimes/mod.ts";
import type { FromIntake, IntakeJob, IntakeResponse, Receipt, ToIntake } from "./messages.ts";

export type { Receipt };

/** The compiled binary has one entry point, which also starts the worker: see the end of `cmd/secops.ts`. */
const WORKER_ENTRY = Bun.isStandaloneExecutable ? Bun.main : new URL("worker.ts", import.meta.url);
/** Exporters wait 10 s by default, and try again only if they get an answer before that. */
const STORE_WITHIN_MS = 4000;
const ANSWER_WITHIN_MS = 6000;
const STOP_WITHIN_MS = 2500;
/** Of all the bodies that are being received or are waiting to be stored. */
const MAX_HELD_BYTES = 4 * OTLP_LIMITS.bodyBytes;

/** A request whose body has not been read yet. */
export type IncomingBody = Omit<OtlpBody, "bytes"> & { chunks: AsyncIterable<Uint8Array> | null; length: number };

export interface Intake {
  /** Resolves once the request's events are on the disk. Throws a `ProblemError` otherwise. */
  receive(body: IncomingBody, sender: string): Promise<Receipt>;
  stop(): Promise<void>;
}

export function startIntake(store: Store, config: Config, warn: (message: string) => void): Intake {
  const waiting = new Map<number, (response: IntakeResponse) => void>();
  let thread: { worker: Worker; exited: Promise<void> } | undefined;
  let lastId = 0;
  let heldBytes = 0;

  function startThread(): Worker {
    const location = { dataDir: config.dataDir, dbPath: config.dbPath };
    const job: IntakeJob = { task: "intake", location, env: { ...config.env } };
    const worker = new Worker(WORKER_ENTRY, { workerData: job });
    const { promise: exited, resolve } = Promise.withResolvers<void>();
    worker.on("message", (sent: FromIntake) =>
      "id" in sent ? waiting.get(sent.id)?.(sent.response) : warn(sent.warning),
    );
    worker.on("error", (error) =>
      warn(`The OTLP intake failed, and restarts at the next request: ${messageOf(error)}`),
    );
    worker.once("exit", () => {
      thread = undefined;
      for (const respond of waiting.values()) respond({ code: "unavailable", message: "The intake has stopped" });
      resolve();
    });
    thread = { worker, exited };
    return worker;
  }

  /** The bytes stay `held` until the thread has dealt with them, even if the sender has had its 503 by then. */
  async function submit(body: OtlpBody, sender: string, held: DisposableStack): Promise<Receipt> {
    const { promise, resolve } = Promise.withResolvers<IntakeResponse>();
    const id = ++lastId;
    const message: ToIntake = { id, request: { body, sender, deadline: Date.now() + STORE_WITHIN_MS } };
    (thread?.worker ?? startThread()).postMessage(
      message,
      body.bytes.length > LIMITS.wholeRecordBytes ? [body.bytes.buffer as ArrayBuffer] : [],
    );
    const timer = setTimeout(resolve, ANSWER_WITHIN_MS, { code: "unavailable", message: "The store is busy" });
    const kept = held.move();
    waiting.set(id, (response) => {
      waiting.delete(id);
      clearTimeout(timer);
      kept.dispose();
      resolve(response);
    });
    const response = await promise;
    if ("receipt" in response) return response.receipt;
    throw new ProblemError(response.code, response.message);
  }

  async function readBytes({ chunks, length }: IncomingBody, held: DisposableStack): Promise<Uint8Array> {
    if (length > OTLP_LIMITS.bodyBytes) throw tooLarge();
    const read: Uint8Array[] = [];
    let size = 0;
    held.defer(() => {
      heldBytes -= size;
    });
    try {
      for await (const chunk of chunks ?? []) {
        size += chunk.length;
        heldBytes += chunk.length;
        if (size > OTLP_LIMITS.bodyBytes) throw tooLarge();
        if (heldBytes > MAX_HELD_BYTES) throw new ProblemError("unavailable", "Too much is waiting to be stored");
        read.push(chunk);
      }
    } catch (error) {
      throw error instanceof ProblemError ? error : new ProblemError("malformed_payload", "The body was cut short");
    }
    const bytes = Buffer.concat(read.splice(0));
    // This thread allocates so little else that the chunks would stay for long.
    if (size > LIMITS.wholeRecordBytes) Bun.gc(true);
    return bytes;
  }

  // The last server may have been killed between acknowledging a request and evaluating it.
  if (readNumber(store, "exported_at") > readNumber(store, "last_run_at")) startThread();

  return {
    async receive(body, sender) {
      using held = new DisposableStack();
      const { encoding, isGzipped, signal } = body;
      return await submit({ bytes: await readBytes(body, held), encoding, isGzipped, signal }, sender, held);
    },
    async stop() {
      if (!thread) return;
      const { worker, exited } = thread;
      worker.postMessage("stop" satisfies ToIntake);
      await Promise.race([exited, sleep(STOP_WITHIN_MS, undefined, { ref: false })]);
      worker.unref();
    },
  };
}

function tooLarge(): ProblemError {
  return new ProblemError("payload_too_large", `The body is larger than ${OTLP_LIMITS.bodyBytes} bytes`);
}
