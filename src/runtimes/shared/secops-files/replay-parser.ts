import { TypeCompiler } from "@sinclair/typebox/compiler";
import type { Fields } from "../../../base/mod.ts";
import { REPLAY_FORMAT, StoredEventSchema } from "../../../contracts/mod.ts";
import type { Batch } from "../../source.ts";
import type { Parser } from "../records/parser.ts";
import { parseTimestamp } from "../records/time.ts";

const storedEvent = TypeCompiler.Compile(StoredEventSchema);

/** Reads one of our own replay files, which may have been edited since we wrote it. */
export function replayParser(): Parser {
  return { state: {}, read };
}

function read(record: Fields, _locator: string, batch: Batch): string | undefined {
  if (record.format === REPLAY_FORMAT) return undefined;
  if (!storedEvent.Check(record) || parseTimestamp(record.time) === undefined) return "not a valid replay event";
  batch.replayed.push(record);
  return undefined;
}
