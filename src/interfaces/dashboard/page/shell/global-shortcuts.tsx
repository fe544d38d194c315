/** The keyboard shortcuts that work on every page: `/`, `?`, and `g` followed by a section's key. */

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { SECTIONS } from "../../sections.ts";
import { navigate } from "../data/url.ts";
import { hasModifierKey, TEXT_INPUTS } from "../ui/keyboard.ts";
import { SEARCH_ID } from "./global-search.tsx";
import { isShortcutsDialogOpen, ShortcutsDialog } from "./shortcuts-dialog.tsx";

const SEQUENCE_TIMEOUT_MS = 1500;

function shouldIgnore(event: KeyboardEvent): boolean {
  const { target } = event;
  return hasModifierKey(event) || (target instanceof Element && target.closest(`${TEXT_INPUTS}, dialog`) !== null);
}

function listenForGlobalShortcuts(): () => void {
  let sequenceDeadline = 0;
  function onKeyDown(event: KeyboardEvent): void {
    if (shouldIgnore(event)) return;
    const followsG = Date.now() < sequenceDeadline;
    const section = followsG && SECTIONS.find(({ key }) => key === event.key);
    sequenceDeadline = event.key === "g" ? Date.now() + SEQUENCE_TIMEOUT_MS : 0;
    if (event.key === "/") document.getElementById(SEARCH_ID)?.focus();
    else if (event.key === "?") isShortcutsDialogOpen.set(true);
    else if (section) navigate(section.path);
    else if (!followsG || event.key.length > 1) return;
    event.preventDefault();
    event.stopPropagation();
  }
  // Listen in the capture phase, ahead of the page's shortcuts, so that the key after `g` never triages a finding.
  addEventListener("keydown", onKeyDown, true);
  return () => removeEventListener("keydown", onKeyDown, true);
}

export function KeyboardShortcuts(): JSX.Element | null {
  useLayoutEffect(listenForGlobalShortcuts, []);
  return isShortcutsDialogOpen.use() ? <ShortcutsDialog /> : null;
}
