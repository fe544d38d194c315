import type { Reader } from "./reader.ts";
import type { Runtime, RuntimeContext } from "./runtime.ts";
import { createContext } from "./shared/context.ts";
import { GEN_AI_SPANS, UNKNOWN_SERVICE } from "./shared/otlp/gen-ai.ts";
import type { BoundFormat } from "./shared/otlp/read-records.ts";

export interface LoadedReader {
  runtime: Runtime;
  context: RuntimeContext;
  reader: Reader;
}

export function loadReaders(runtimes: readonly Runtime[]): Promise<LoadedReader[]> {
  return Promise.all(
    runtimes.map(async (runtime) => {
      const context = createContext(runtime.name, runtimes);
      return { runtime, context, reader: (await runtime.loadReader()).createReader(context) };
    }),
  );
}

/** The OTLP format of each runtime that has one, and last the format for any other service. */
export function listOtlpFormats(readers: LoadedReader[], runtimes: readonly Runtime[]): BoundFormat[] {
  const own = readers.flatMap(({ context, reader }) => (reader.otlp ? { format: reader.otlp, context } : []));
  return [...own, { format: GEN_AI_SPANS, context: createContext(UNKNOWN_SERVICE, runtimes) }];
}
