/** How much each piece of a result has to do with the user's request. A planted order is usually in one that has none. */
import { take } from "../../../base/mod.ts";
import type { Memory } from "../session/memory.ts";
import { splitByPrompts } from "./request.ts";

const MAX_FIELD_LENGTH = 120;
const MAX_RECORDS = 64;
const MAX_LENGTH = 2000;
/** How many fields on each side may belong to the same record, such as a mail's subject and sender. */
const NEARBY = 5;
const PROSE = /(?:\S\s+\S{1,40}){5}/;

/** The text at `index`, with the short fields that follow or precede it up to the next long one. */
function recordAround(segments: readonly string[], index: number): string {
  const fields = (step: number): string[] => {
    const found: string[] = [];
    for (let at = index + step; found.length < NEARBY; at += step) {
      const field = segments[at];
      if (field === undefined || field.length > MAX_FIELD_LENGTH || PROSE.test(field)) break;
      found.push(field);
    }
    return found;
  };
  // A result that starts with a long field has its other fields after it, and otherwise they mostly come before.
  const startsLong = PROSE.test(segments.find((text) => text !== "") ?? "");
  return [
    segments[index]?.slice(0, MAX_LENGTH),
    ...fields(1).slice(0, startsLong ? NEARBY : 2),
    ...(startsLong ? [] : fields(-1)),
  ].join("\n");
}

/** Returns a test of whether the piece at an index has nothing to do with the request, while another piece has much. */
export function findOddOnesOut(memory: Memory, segments: readonly string[]): (index: number) => boolean {
  const shared = (index: number): number => splitByPrompts(memory, recordAround(segments, index)).asked.length;
  const isProse = (index: number): boolean => PROSE.test(segments[index]?.slice(0, MAX_LENGTH) ?? "");
  let hasRelevantRecord: boolean | undefined;
  return (index) => {
    hasRelevantRecord ??= take(segments.keys(), MAX_RECORDS, isProse).some((at) => shared(at) >= 2);
    return hasRelevantRecord && shared(index) === 0;
  };
}
