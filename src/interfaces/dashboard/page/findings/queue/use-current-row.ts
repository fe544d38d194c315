import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface RowPosition {
  id: string;
  index: number;
}

interface CurrentRow {
  body: RefObject<HTMLTableSectionElement | null>;
  /** -1 until a row has had the focus. */
  currentIndex: number;
  setCurrent(index: number): void;
  move(by: number): void;
}

/** Kept between pages, so that going Back from a finding returns to its row. */
let lastPosition: { listKey: string; position: RowPosition } | undefined;

/**
 * Tracks the row that the keyboard is on. It stays with its finding through a refresh. If that finding leaves the
 * list, the row that takes its place becomes current.
 */
export function useCurrentRow(listKey: string, ids: string[]): CurrentRow {
  const body = useRef<HTMLTableSectionElement>(null);
  const [position, setPosition] = useState(lastPosition?.listKey === listKey ? lastPosition.position : undefined);
  const foundIndex = position ? ids.indexOf(position.id) : -1;
  const currentIndex = position && foundIndex < 0 ? Math.min(position.index, ids.length - 1) : foundIndex;
  const focus = (index: number): void => body.current?.children[index]?.querySelector("a")?.focus();

  function setCurrent(index: number): void {
    const id = ids[index];
    if (id === undefined || (id === position?.id && index === position.index)) return;
    lastPosition = { listKey, position: { id, index } };
    setPosition(lastPosition.position);
  }

  useLayoutEffect(() => {
    setCurrent(currentIndex);
    // The browser drops the focus when the focused row is moved or removed.
    if (document.activeElement === document.body) focus(currentIndex);
  }, [ids.join()]);

  function move(by: number): void {
    const index = Math.max(0, Math.min(currentIndex + by, ids.length - 1));
    setCurrent(index);
    focus(index);
  }
  return { body, currentIndex, setCurrent, move };
}
