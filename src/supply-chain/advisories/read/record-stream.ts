/** Reads a large JSON text one record at a time. */
import { fieldsOf, SecopsError } from "../../../base/mod.ts";
import { createJsonStream, eachItem, keepIf, type Shape } from "../../../base/parsing/mod.ts";
import type { ImportItem } from "./item.ts";

/** Ubuntu lists every binary package that a source package builds. We do not use them. */
const RECORD: Shape = { isTable: true, member: (key) => (key === "binaries" ? undefined : RECORD) };

export interface RecordStream {
  /** Returns the records that this text completes. After a problem, which is its last item, the rest is ignored. */
  write(text: string, isLast: boolean): ImportItem[];
}

export function createRecordStream(place: string): RecordStream {
  const items: ImportItem[] = [];
  const record = keepIf(RECORD, (value, index) => {
    items.push({ place: `${place}, index ${index}`, value });
    return false;
  });
  const document: Shape = {
    member: (key) => (typeof key === "number" ? record : key === "vulns" ? eachItem(record) : RECORD),
    keep(value, index) {
      const isList = Array.isArray(value) || Array.isArray(fieldsOf(value).vulns);
      if (!isList) items.push({ place: index === 0 ? place : `${place}, index ${index}`, value });
      return false;
    },
  };
  const stream = createJsonStream(document);
  let hasFailed = false;
  return {
    write(text, isLast) {
      if (hasFailed) return [];
      try {
        stream.write(text);
        if (isLast) stream.end();
      } catch (error) {
        if (!(error instanceof SecopsError)) throw error;
        items.push({ place, reason: error.message });
        hasFailed = true;
      }
      return items.splice(0);
    },
  };
}
