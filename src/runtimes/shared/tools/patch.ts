import type { Fields } from "../../../base/mod.ts";
import type { Action, Edit } from "../../../contracts/mod.ts";
import { firstString } from "../records/json.ts";
import type { CallDescription } from "./description.ts";

const HEADING = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): *(\S.*)$/;

interface Section {
  verb: string;
  path: string;
  movedTo?: string;
  added: string[];
  /** One for each run of consecutive changed lines. */
  edits: Edit[];
  /** The lines from its heading to the next. */
  lines: string[];
}

export function describePatch(args: Fields): CallDescription | undefined {
  const sections = parseSections(firstString(args, ["input", "patch", "patchText"]) ?? "");
  if (sections.length === 0) return undefined;
  return { text: sections.map(({ path }) => path).join(", "), actions: sections.flatMap(sectionActions) };
}

/** What a patch in the `*** Begin Patch` format does to each file. */
export function patchActions(patch: string): Action[] {
  return parseSections(patch).flatMap(sectionActions);
}

function parseSections(patch: string): Section[] {
  const sections: Section[] = [];
  let edit: Edit | undefined;
  for (const line of patch.split(/\r?\n/)) {
    const current = sections.at(-1);
    current?.lines.push(line);
    if (/^[+-]/.test(line) && current?.verb === "Update File") {
      if (!edit) current.edits.push(["", ""]);
      edit = current.edits.at(-1) as Edit;
      edit[line[0] === "-" ? 0 : 1] += `${line.slice(1)}\n`;
    } else edit = undefined;
    if (line.startsWith("+")) {
      current?.added.push(line.slice(1));
      continue;
    }
    // In an update, an indented line is context from the file, even if it looks like a heading.
    if (line.startsWith(" ") && current?.verb === "Update File") continue;
    const [, verb, path] = HEADING.exec(line) ?? [];
    if (verb === undefined || path === undefined) continue;
    if (verb !== "Move to") sections.push({ verb, path: path.trimEnd(), added: [], edits: [], lines: [] });
    else if (current !== undefined) current.movedTo = path.trimEnd();
  }
  return sections;
}

/** The line that an `@@` names is a hunk that changes nothing, since the next one is looked for after it. */
function parseHunks(lines: readonly string[]): Edit[] {
  const hunks: Edit[] = [["", ""]];
  for (const line of lines) {
    const hunk = hunks.at(-1) as Edit;
    const anchor = line.startsWith("@@") ? line.replace(/^@@(?: -[\d, +]+@@)?/, "").trim() : undefined;
    if (anchor !== undefined) hunks.push([anchor, anchor], ["", ""]);
    if (/^[ -]/.test(line)) hunk[0] += `${line.slice(1)}\n`;
    if (/^[ +]/.test(line)) hunk[1] += `${line.slice(1)}\n`;
  }
  return hunks.filter(([before, after]) => before + after !== "");
}

function sectionActions({ verb, path, movedTo, added, edits, lines }: Section): Action[] {
  if (verb === "Delete File") return [{ type: "delete", path }];
  const content = added.join("\n");
  if (verb === "Add File") return [{ type: "write", path, content }];
  const edit: Action = {
    type: "write",
    path: movedTo ?? path,
    content,
    partial: true,
    edits,
    hunks: parseHunks(lines),
  };
  return movedTo === undefined ? [edit] : [{ type: "move", from: path, to: movedTo }, edit];
}
