import { defineCommand } from "citty";
import { findExistingStore } from "../src/app/existing-store.ts";
import { DISMISSIBLE, dismissWarning } from "../src/app/warnings.ts";
import { UsageError, visible } from "../src/base/mod.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";
import { warningsResult } from "../src/interfaces/cli/views/warning-views.ts";
import { readDetailedWarnings } from "../src/warnings/mod.ts";

const list = defineTool({
  description: "List the warnings that stand, each with its cause and what to do",
  run: (_args, context) =>
    warningsResult(readDetailedWarnings(findExistingStore(context), context.config), context.view),
});

const dismiss = defineTool({
  description: "End a warning whose cause is deliberate, such as an agent that you removed",
  args: {
    code: { type: "positional", required: true, description: DISMISSIBLE.join(", ") },
    path: { type: "positional", required: false, description: "For source_vanished: one source (default: all)" },
  },
  async run({ code: typed, path }, context) {
    const code = parseWord(typed, DISMISSIBLE, "warning to dismiss");
    if (path !== undefined && code !== "source_vanished") throw new UsageError("Only source_vanished takes a PATH.");
    const dismissed = await dismissWarning(context, code, { actor: context.actor, path });
    return { value: dismissed, view: () => [visible(`Dismissed ${code}: ${dismissed.detail}`)] };
  },
});

export const warnings = defineCommand({
  meta: { description: "See why a quiet result cannot be trusted now, and dismiss what is deliberate" },
  subCommands: { list, dismiss },
});

if (import.meta.main) await runTool(warnings, "warnings");
