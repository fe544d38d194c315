import { MIB } from "../../../base/mod.ts";
import type { Input } from "../stream/input.ts";

const JSON_NAME = /\.(?:jsonl?|ndjson)(?:\.|$)/i;
const TURN = /"(?:role|type|speaker|sender|author|source)"\s*:\s*"(?:assistant|model|agent|ai)[."]/i;
const CALL =
  /"(?:tool|function)_?(?:calls?|use|call_?id|input|args|name)"\s*:\s*["[{]|"(?:type|kind|event)"\s*:\s*"(?:tool[._-]?(?:use|call|result|request|execution|invocation)|function[._-]?call)/i;

/**
 * Whether a file that no reader recognised has, in its first megabyte, both a model's turn and a tool call. It goes
 * by the text, so that it needs no layout.
 */
export async function resemblesTranscript(name: string, input: Input): Promise<boolean> {
  if (!JSON_NAME.test(name)) return false;
  let text = "";
  for await (const chunk of input.chunks(0)) {
    text += chunk.toString("latin1");
    if (text.length >= MIB) break;
  }
  return CALL.test(text) && TURN.test(text);
}
