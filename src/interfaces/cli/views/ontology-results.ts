import { type Page, visible } from "../../../base/mod.ts";
import type { ConflictsPage } from "../../../contracts/mod.ts";
import type { Merged } from "../../../ontology/mod.ts";
import type { Result } from "../result.ts";
import type { Screen } from "../terminal/mod.ts";
import { conflictLines } from "./entity-note.ts";
import { MORE_ROWS } from "./limited-list.ts";
import type { ViewOptions } from "./parts.ts";

export function pageHint({ items, next_cursor, truncated }: Page<unknown>): string {
  const lines = [
    items.length === 0 && "Nothing matches.",
    next_cursor && `There is more: add --cursor=${next_cursor}`,
    truncated && "There may be more results than this query can return. Make it more specific to see them.",
  ];
  return lines.filter(Boolean).join("\n");
}

export function mergeResult(merged: Merged, { command }: ViewOptions): Result {
  const undo = command("ontology", "unmerge", merged.from);
  return { value: merged, view: () => [`Merged ${merged.from} into ${merged.into}`, `To undo: ${undo}`].map(visible) };
}

export function unmergeResult(undone: Merged): Result {
  return { value: undone, view: () => [visible(`${undone.from} is no longer merged into ${undone.into}`)] };
}

export function conflictListResult({ items, next_cursor }: ConflictsPage, all: boolean, screen: Screen): Result {
  const truncated = next_cursor !== null;
  return {
    value: { conflicts: items, ...(truncated && { truncated }) },
    view: () => conflictLines(items, screen),
    hint() {
      if (items.length === 0) return `There are no ${all ? "" : "open "}conflicts.`;
      return truncated && MORE_ROWS;
    },
  };
}
