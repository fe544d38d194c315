import { momentOf } from "../contracts/mod.ts";

const RFC_3339 = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,12})?)?)(Z|[+ -]\d\d:?\d\d)?)?$/i;

/** Epoch milliseconds of an RFC 3339 time or a date, in UTC where it names no zone; undefined for anything else. */
export function parseTime(text: string): number | undefined {
  return momentOf(text, RFC_3339);
}
