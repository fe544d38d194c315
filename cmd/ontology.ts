import { defineCommand } from "citty";
import { backfillOntology } from "../src/app/backfill.ts";
import { localOntology, mergeEntities, resolveConflict, resolveEntityId, unmergeEntity } from "../src/app/ontology.ts";
import { formatTime, normaliseWord, UsageError } from "../src/base/mod.ts";
import { ENTITY_ID_ARG } from "../src/interfaces/cli/entity-argument.ts";
import { defineTool, parseCount, parseTimeFlag, runTool } from "../src/interfaces/cli/mod.ts";
import { defineOntologyRead } from "../src/interfaces/cli/ontology-read.ts";
import { backupLines } from "../src/interfaces/cli/views/backup-views.ts";
import { conflictLines, entityNote, searchLines } from "../src/interfaces/cli/views/entity-note.ts";
import { lineageTree, neighborTree } from "../src/interfaces/cli/views/entity-tree.ts";
import { backfillLines, eventLines, qualityLines, riskNote } from "../src/interfaces/cli/views/ontology-reports.ts";
import {
  conflictListResult,
  mergeResult,
  pageHint,
  unmergeResult,
} from "../src/interfaces/cli/views/ontology-results.ts";

const REASON = {
  type: "string",
  valueHint: "TEXT",
  description: "The reason to record in the history and the audit trail",
} as const;
const PAGE_ARGS = {
  limit: { type: "string", valueHint: "N", description: "List at most this many (default: 25, at most 100)" },
  cursor: {
    type: "string",
    valueHint: "CURSOR",
    description: "Get the next page, with the cursor from the previous one",
  },
} as const;

/** The ontology takes times in RFC 3339, while a flag may also be an age such as `24h`. */
function parseRfc3339Flag(typed: string | undefined, flag: string): string | undefined {
  const time = parseTimeFlag(typed, flag);
  return time === undefined ? undefined : formatTime(time);
}

const search = defineOntologyRead({
  description: "Find entities by ID, name or alias",
  args: {
    text: {
      type: "positional",
      required: false,
      description: "The text to search for. Exact matches come first, then prefixes, then substrings",
    },
    type: { type: "string", valueHint: "TYPE", description: "Only this entity type, such as finding or package" },
    ...PAGE_ARGS,
  },
  read: (reader, { text, type, limit, cursor }) =>
    reader.search({ q: text, type: type && normaliseWord(type), limit: parseCount(limit, "--limit"), cursor }),
  view: (page, { screen }) => searchLines(page, screen),
  hint: pageHint,
});

const show = defineOntologyRead({
  description: "Show one entity, with its relationships, evidence and sources",
  args: { id: ENTITY_ID_ARG },
  read: (reader, _args, id) => reader.entity(id),
  view: entityNote,
});

const neighbors = defineOntologyRead({
  description: "Show the entities that are connected to an entity",
  args: {
    id: ENTITY_ID_ARG,
    depth: {
      type: "string",
      valueHint: "N",
      description: "How many relationships away to look, from 1 (the default) to 4",
    },
    direction: { type: "string", valueHint: "WAY", description: "both (the default), out or in" },
    type: {
      type: "string",
      valueHint: "TYPE,...",
      description: "Follow only these relationship types, or visit only these entity types",
    },
    limit: { type: "string", valueHint: "N", description: "Show at most this many entities" },
  },
  read: (reader, { depth, direction, type, limit }, id) =>
    reader.neighbors(id, {
      depth: parseCount(depth, "--depth"),
      direction: direction?.toLowerCase(),
      type,
      limit: parseCount(limit, "--limit"),
    }),
  view: neighborTree,
});

const timeline = defineOntologyRead({
  description: "List an entity's events, newest first",
  args: {
    id: ENTITY_ID_ARG,
    since: { type: "string", valueHint: "TIME", description: "From a date, a time, or 24h or 7d ago" },
    until: { type: "string", valueHint: "TIME", description: "Up to a date, a time, or 24h or 7d ago" },
    ...PAGE_ARGS,
  },
  read: (reader, { since, until, limit, cursor }, id) =>
    reader.timeline(id, {
      since: parseRfc3339Flag(since, "--since"),
      until: parseRfc3339Flag(until, "--until"),
      limit: parseCount(limit, "--limit"),
      cursor,
    }),
  view: eventLines,
  hint: pageHint,
});

const lineage = defineOntologyRead({
  description: "Show where an entity comes from and what it affects downstream",
  args: {
    id: ENTITY_ID_ARG,
    depth: {
      type: "string",
      valueHint: "N",
      description: "How many relationships away to look, from 1 to 4 (the default)",
    },
  },
  read: (reader, { depth }, id) => reader.lineage(id, { depth: parseCount(depth, "--depth") }),
  view: lineageTree,
});

const risk = defineOntologyRead({
  description: "Explain an entity's risk, and propose a next step that can be undone",
  args: {
    id: ENTITY_ID_ARG,
    "as-of": {
      type: "string",
      valueHint: "TIME",
      description: "Judge how recent the data is as if it were this time (default: now)",
    },
  },
  read: (reader, args, id) => reader.risk(id, { as_of: parseRfc3339Flag(args["as-of"], "--as-of") }),
  view: (risk, { screen }) => riskNote(risk, screen),
});

const quality = defineOntologyRead({
  description: "Measure how complete and consistent the ontology is",
  args: {},
  read: (reader) => reader.quality(),
  view: (quality, { screen }) => qualityLines(quality, screen),
});

const merge = defineTool({
  description: "Merge an entity into another of the same type",
  args: {
    from: { ...ENTITY_ID_ARG, description: "The entity that becomes an alias" },
    into: { ...ENTITY_ID_ARG, description: "The entity that stays" },
    reason: REASON,
  },
  async run({ from, into, reason }, context) {
    context.requireStore();
    const ids = { from: resolveEntityId(context, from), into: resolveEntityId(context, into) };
    return mergeResult(await mergeEntities(context, ids, { actor: context.actor, reason }), context.view);
  },
});

const unmerge = defineTool({
  description: "Undo a merge",
  args: { id: { ...ENTITY_ID_ARG, description: "The entity that was merged into another" }, reason: REASON },
  async run({ id, reason }, context) {
    context.requireStore();
    return unmergeResult(await unmergeEntity(context, resolveEntityId(context, id), { actor: context.actor, reason }));
  },
});

const conflicts = defineTool({
  description: "List the properties on which sources disagree, or resolve one",
  args: {
    action: { type: "positional", required: false, description: "list (the default), or resolve" },
    id: { ...ENTITY_ID_ARG, required: false, description: "For resolve: the entity" },
    property: { type: "positional", required: false, description: "For resolve: the property" },
    source: { type: "string", valueHint: "SOURCE", description: "For resolve: the source whose value is correct" },
    all: { type: "boolean", description: "Include conflicts that are already resolved" },
    limit: { type: "string", valueHint: "N", description: "List at most this many (default: 100)" },
  },
  async run({ action = "list", id, property, source, all = false, limit }, context) {
    if (action === "list" && id === undefined && source === undefined) {
      const query = { all, limit: parseCount(limit, "--limit") };
      context.requireStore();
      return conflictListResult(await localOntology(context).conflicts(query), all, context.screen);
    }
    if (action !== "resolve" || id === undefined || property === undefined || source === undefined) {
      throw new UsageError("Expected no arguments, or: resolve ID PROPERTY --source SOURCE.");
    }
    context.requireStore();
    const resolution = { property, source, actor: context.actor };
    const resolved = await resolveConflict(context, resolveEntityId(context, id), resolution);
    return { value: resolved, view: () => conflictLines([resolved], context.screen) };
  },
});

const backfill = defineTool({
  description: "Back up the store, then add any stored records that are missing from the ontology",
  args: {
    "batch-limit": {
      type: "string",
      valueHint: "N",
      description: "How many records to process in each transaction (default: 500)",
    },
    backup: { type: "string", valueHint: "FILE", description: "Where the backup goes (default: the data folder)" },
    rebuild: {
      type: "boolean",
      description: "Process every record again, instead of continuing from the last checkpoint",
    },
  },
  async run(args, context) {
    const batchLimit = parseCount(args["batch-limit"], "--batch-limit");
    if (batchLimit === 0) throw new UsageError('Cannot use "0" for --batch-limit: it takes a whole number, 1 or more.');
    const { progress, screen } = context;
    context.requireStore();
    const result = await backfillOntology(context, {
      rebuild: args.rebuild,
      batchLimit,
      backup: { path: args.backup, onDone: (backup) => context.printText(backupLines(backup, screen)) },
      onBatch: (table, fraction) => progress.update(`Projecting ${table}`, fraction),
    }).finally(() => progress.clear());
    return { value: result, view: () => backfillLines(result, screen) };
  },
});

export const ontology = defineCommand({
  meta: { description: "Follow a finding, package or machine to everything that is connected to it" },
  subCommands: { search, show, neighbors, timeline, lineage, risk, quality, merge, unmerge, conflicts, backfill },
});

if (import.meta.main) await runTool(ontology, "ontology");
