/** An analyst's changes to the local ontology. */
import { UsageError, visible } from "../../src/base/mod.ts";
import { type Context, defineTool, parseCount } from "../../src/interfaces/cli/mod.ts";
import { conflictLines } from "../../src/interfaces/cli/views/entity-note.ts";
import { entityIdOf, localOntology } from "./open.ts";
import { ID } from "./reads.ts";

const REASON = { type: "string", valueHint: "TEXT", description: "Why, for the history and the audit trail" } as const;

export const merge = defineTool({
  description: "Say that one entity is really another of its type",
  args: {
    from: { ...ID, description: "The entity that becomes an alias" },
    into: { ...ID, description: "The entity that stays" },
    reason: REASON,
  },
  async run({ from, into, reason }, context) {
    const ids = { from: entityIdOf(context, from), into: entityIdOf(context, into) };
    const merged = await localOntology(context).merge(ids, { actor: context.actor, reason });
    if (context.json) return context.out.json(merged);
    const undo = context.command("ontology", "unmerge", merged.from);
    context.out.lines([`Merged ${merged.from} into ${merged.into}`, `To undo: ${undo}`].map(visible));
  },
});

export const unmerge = defineTool({
  description: "Undo a merge",
  args: { id: { ...ID, description: "The entity that was merged into another" }, reason: REASON },
  async run({ id, reason }, context) {
    const undone = await localOntology(context).unmerge(entityIdOf(context, id), { actor: context.actor, reason });
    if (context.json) context.out.json(undone);
    else context.out.lines([visible(`${undone.from} is no longer merged into ${undone.into}`)]);
  },
});

export const conflicts = defineTool({
  description: "List the properties on which sources disagree, or resolve one",
  args: {
    action: { type: "positional", required: false, description: "list (the default), or resolve" },
    id: { ...ID, required: false, description: "To resolve: the entity" },
    property: { type: "positional", required: false, description: "To resolve: the property" },
    source: { type: "string", valueHint: "SOURCE", description: "To resolve: the source that is right" },
    all: { type: "boolean", description: "List the resolved ones too" },
    limit: { type: "string", valueHint: "N", description: "List at most this many (default: 100)" },
  },
  async run({ action = "list", id, property, source, all, limit }, context) {
    if (action === "list" && id === undefined && source === undefined) {
      return list(context, { all, limit: parseCount(limit, "--limit") });
    }
    if (action !== "resolve" || id === undefined || property === undefined || source === undefined) {
      throw new UsageError("Expected no arguments, or: resolve ID PROPERTY --source SOURCE.");
    }
    const resolution = { property, source, actor: context.actor };
    const resolved = await localOntology(context).resolveConflict(entityIdOf(context, id), resolution);
    if (context.json) context.out.json(resolved);
    else context.out.lines(conflictLines([resolved], context.screen));
  },
});

async function list(context: Context, query: { all?: boolean; limit?: number }): Promise<void> {
  const found = await localOntology(context).conflicts(query);
  if (context.json) context.out.json({ conflicts: found });
  else if (found.length === 0) context.log.info(`There are no ${query.all ? "" : "open "}conflicts.`);
  else context.out.lines(conflictLines(found, context.screen));
}
