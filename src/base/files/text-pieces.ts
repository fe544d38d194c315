import { statSync } from "node:fs";
import { MIB, SecopsError } from "../mod.ts";
import { readChunks } from "./read-chunks.ts";
import { detectEncoding } from "./text-encoding.ts";
import { cannotRead, describeFileError } from "./text-file.ts";

/** `readTextFile` a piece at a time, for a file or a pipe. */
export function* readTextPieces(path: string, maxMib: number): Generator<string> {
  let decoders: Record<"strict" | "lossy", TextDecoder> | undefined;
  let [line, afterReturn] = [1, false];

  /** With no chunk, it checks that the file does not end inside a character. */
  function decode({ strict, lossy }: NonNullable<typeof decoders>, chunk?: Uint8Array): string {
    const options = { stream: chunk !== undefined };
    const raw = lossy.decode(chunk, options);
    const text = raw.slice(afterReturn && raw.startsWith("\n") ? 1 : 0).replace(/\r\n?/g, "\n");
    afterReturn = raw.endsWith("\r");
    try {
      strict.decode(chunk, options);
    } catch (cause) {
      line += countLineBreaks(text.slice(0, text.indexOf("\uFFFD")));
      throw cannotRead(path, `line ${line}: not valid ${strict.encoding.toUpperCase()}. Save the file as UTF-8`, cause);
    }
    line += countLineBreaks(text);
    return text;
  }

  for (const chunk of readChunksWithin(path, maxMib)) {
    const encoding = detectEncoding(chunk);
    decoders ??= { strict: new TextDecoder(encoding, { fatal: true }), lossy: new TextDecoder(encoding) };
    yield decode(decoders, chunk);
  }
  if (decoders) decode(decoders);
}

function* readChunksWithin(path: string, maxMib: number): Generator<Uint8Array> {
  function check(bytes: number): void {
    if (bytes > maxMib * MIB) throw cannotRead(path, `it is larger than ${maxMib} MiB`);
  }
  try {
    check(statSync(path).size);
    let bytes = 0;
    for (const chunk of readChunks(path)) {
      bytes += chunk.length;
      check(bytes);
      yield chunk;
    }
  } catch (cause) {
    throw cause instanceof SecopsError ? cause : cannotRead(path, describeFileError(cause), cause);
  }
}

function countLineBreaks(text: string): number {
  return text.split("\n").length - 1;
}
