import { useLayoutEffect, useRef } from "preact/hooks";

export type Keys = Record<string, () => void>;

const TYPING = "input:not([type=checkbox]), textarea, select";

/** Single keys for the view that is shown. None acts while the user types, or while a dialog is open. */
export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.activeElement?.matches(TYPING) || document.querySelector("dialog[open]")) return;
      // A key that is held down may move, but must not triage one finding after another.
      if (event.repeat && !"jk".includes(event.key)) return;
      const act = latest.current[event.key];
      if (!act) return;
      event.preventDefault();
      act();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}
