import type { AgentEvent, CallEvent, ResultEvent, Skip, StoredEvent } from "../../src/contracts/mod.ts";
import { type Batch, type DiscoverOptions, discover } from "../../src/runtimes/mod.ts";
import { scratch } from "./scratch.ts";

export interface Run {
  /** The events that no earlier source or run had. */
  events: AgentEvent[];
  calls: CallEvent[];
  results: ResultEvent[];
  /** The text of each call that counts. */
  counted: string[];
  replayed: StoredEvent[];
  skipped: Skip[];
  errors: Skip[];
  batches: Batch[];
}

export interface Reader {
  cursors: Map<string, string>;
  /** `afterBatch` may stop the run by returning true, as a kill would. */
  run(afterBatch?: (batch: Batch) => unknown): Promise<Run>;
}

export function reader(...paths: string[]): Reader {
  return readerWith(paths, { env: {}, home: "/nonexistent" });
}

/** Does what a scan does with sources: keeps their cursors, and drops the events that it has already seen. */
export function readerWith(paths: string[], options: DiscoverOptions): Reader {
  const cursors = new Map<string, string>();
  const seen = new Set<string>();

  function isNew({ session, shared, key }: AgentEvent): boolean {
    const identity = JSON.stringify([session.runtime, shared ? null : session.id, key]);
    return seen.size < seen.add(identity).size;
  }

  async function run(afterBatch?: (batch: Batch) => unknown): Promise<Run> {
    const { sources, skipped, errors } = await discover(paths, options);
    const batches: Batch[] = [];
    reading: for (const source of sources) {
      for await (const batch of source.read((name) => cursors.get(name))) {
        batches.push(batch);
        for (const [name, cursor] of batch.cursors) cursors.set(name, cursor);
        if (afterBatch?.(batch) === true) break reading;
      }
    }
    const events = batches.flatMap((batch) => batch.events).filter(isNew);
    const calls = events.filter((event) => event.kind === "call");
    return {
      events,
      calls,
      results: events.filter((event) => event.kind === "result"),
      counted: calls.filter((call) => call.counted).map((call) => call.text),
      replayed: batches.flatMap((batch) => batch.replayed),
      skipped: [...skipped, ...batches.flatMap((batch) => batch.skipped)],
      errors,
      batches,
    };
  }

  return { cursors, run };
}

export function readAll(...paths: string[]): Promise<Run> {
  return reader(...paths).run();
}

/** Reads one transcript with this content. */
export async function readTranscript(content: string | Uint8Array | unknown[]): Promise<Run> {
  using folder = scratch();
  return await readAll(folder.write("transcript.jsonl", content));
}
