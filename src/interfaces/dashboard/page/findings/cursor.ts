import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Place {
  id: string;
  index: number;
}

interface Cursor {
  body: RefObject<HTMLTableSectionElement | null>;
  /** -1 until a row has had the focus. */
  at: number;
  mark(index: number): void;
  move(by: number): void;
}

/** So that Back from a finding returns to its row. */
let left: { list: string; place: Place } | undefined;

/** The current row. It follows its finding through a refresh, and when that leaves, passes to the one in its place. */
export function useCursor(list: string, ids: string[]): Cursor {
  const body = useRef<HTMLTableSectionElement>(null);
  const [place, setPlace] = useState(left?.list === list ? left.place : undefined);
  const found = place ? ids.indexOf(place.id) : -1;
  const at = place && found < 0 ? Math.min(place.index, ids.length - 1) : found;
  const focus = (index: number): void => body.current?.children[index]?.querySelector("a")?.focus();

  function mark(index: number): void {
    const id = ids[index];
    if (id === undefined || (id === place?.id && index === place.index)) return;
    left = { list, place: { id, index } };
    setPlace(left.place);
  }

  useLayoutEffect(() => {
    mark(at);
    // A row that is moved or removed drops the focus.
    if (document.activeElement === document.body) focus(at);
  }, [ids.join()]);

  function move(by: number): void {
    const index = Math.max(0, Math.min(at + by, ids.length - 1));
    mark(index);
    focus(index);
  }
  return { body, at, mark, move };
}
