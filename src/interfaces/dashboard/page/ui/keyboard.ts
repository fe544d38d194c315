/** Matches the fields in which a key press is typing, and not a shortcut. */
export const TEXT_INPUTS = "input:not([type=checkbox]), textarea, select";

/** Whether Ctrl, Cmd or Alt is held, which leaves the key to the browser. */
export function hasModifierKey({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return ctrlKey || metaKey || altKey;
}
