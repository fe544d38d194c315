import type { ArgsDef, CommandDef, ParsedArgs } from "citty";
import type { OntologyReader } from "../../src/contracts/mod.ts";
import { defineTool, parseCount, parseTimeFlag } from "../../src/interfaces/cli/mod.ts";
import { entityNote, searchLines } from "../../src/interfaces/cli/views/entity-note.ts";
import { lineageTree, neighborTree } from "../../src/interfaces/cli/views/entity-tree.ts";
import { eventLines, qualityLines, riskNote } from "../../src/interfaces/cli/views/ontology-reports.ts";
import type { ViewOptions } from "../../src/interfaces/cli/views/parts.ts";
import { entityIdOf, readerOf } from "./open.ts";

export const ID = {
  type: "positional",
  required: true,
  description: "An entity's ID or alias, a package URL, or a finding's ID",
} as const;
const PAGE = {
  limit: { type: "string", valueHint: "N", description: "At most this many (default: 25, at most 100)" },
  cursor: { type: "string", valueHint: "CURSOR", description: "Go on from where the last page ended" },
} as const;
const URL_FLAG = {
  type: "string",
  valueHint: "URL",
  description: "Ask this server, with SECOPS_READ_TOKEN (for risk, SECOPS_INTELLIGENCE_TOKEN)",
} as const;

interface Read<Args extends ArgsDef, Answer extends object> {
  description: string;
  args: Args;
  /** `id` is the entity that the command names, if it names one. */
  ask(reader: OntologyReader, args: ParsedArgs<Args>, id: string): Promise<Answer>;
  lines(answer: Answer, view: ViewOptions): string[];
}

/** A command whose `--json` is the API's answer, whether a server or the local store gave it. */
function defineRead<const Args extends ArgsDef, Answer extends object>(read: Read<Args, Answer>): CommandDef {
  return defineTool<ArgsDef>({
    description: read.description,
    args: { ...read.args, url: URL_FLAG },
    async run(args, context) {
      const { url, id = "" } = args as { url?: string; id?: string };
      const reader = await readerOf(context, url);
      const answer = await read.ask(reader, args as ParsedArgs<Args>, entityIdOf(context, id, url));
      if (context.json) return context.out.json(answer);

      const command = (...words: string[]): string => context.command(...words, ...(url ? ["--url", url] : []));
      const lines = read.lines(answer, { ...context.view, command });
      context.out.lines(lines);
      context.out.flush();
      if (lines.length === 0) context.log.info("Nothing matches.");
      if ("next_cursor" in answer && answer.next_cursor) {
        context.log.info(`There is more: add --cursor=${answer.next_cursor}`);
      }
    },
  });
}

function timeOf(typed: string | undefined, flag: string): string | undefined {
  const time = parseTimeFlag(typed, flag);
  return time === undefined ? undefined : new Date(time).toISOString();
}

export const search = defineRead({
  description: "Find entities by ID, name or alias",
  args: {
    text: { type: "positional", required: false, description: "Exact matches come first, then starts, then parts" },
    type: { type: "string", valueHint: "TYPE", description: "Only this entity type, such as finding or package" },
    ...PAGE,
  },
  ask: (reader, { text, type, limit, cursor }) =>
    reader.search({
      q: text,
      type: type?.toLowerCase().replaceAll("-", "_"),
      limit: parseCount(limit, "--limit"),
      cursor,
    }),
  lines: (page, { screen }) => searchLines(page, screen),
});

export const show = defineRead({
  description: "Show one entity, what it is related to, and how we know",
  args: { id: ID },
  ask: (reader, _args, id) => reader.entity(id),
  lines: entityNote,
});

export const neighbors = defineRead({
  description: "Show what lies around an entity",
  args: {
    id: ID,
    depth: { type: "string", valueHint: "N", description: "Hops, from 1 (the default) to 4" },
    direction: { type: "string", valueHint: "WAY", description: "both (the default), out or in" },
    type: { type: "string", valueHint: "TYPE,...", description: "Relationship types to follow, or entity types" },
    limit: { type: "string", valueHint: "N", description: "At most this many entities" },
  },
  ask: (reader, { depth, direction, type, limit }, id) =>
    reader.neighbors(id, {
      depth: parseCount(depth, "--depth"),
      direction: direction?.toLowerCase(),
      type,
      limit: parseCount(limit, "--limit"),
    }),
  lines: neighborTree,
});

export const timeline = defineRead({
  description: "List an entity's events, the newest first",
  args: {
    id: ID,
    since: { type: "string", valueHint: "TIME", description: "From a date, a time, or 24h or 7d ago" },
    until: { type: "string", valueHint: "TIME", description: "Up to then" },
    ...PAGE,
  },
  ask: (reader, { since, until, limit, cursor }, id) =>
    reader.timeline(id, {
      since: timeOf(since, "--since"),
      until: timeOf(until, "--until"),
      limit: parseCount(limit, "--limit"),
      cursor,
    }),
  lines: eventLines,
});

export const lineage = defineRead({
  description: "Show where an entity comes from and what it reaches",
  args: { id: ID, depth: { type: "string", valueHint: "N", description: "Hops, from 1 to 4 (the default)" } },
  ask: (reader, { depth }, id) => reader.lineage(id, { depth: parseCount(depth, "--depth") }),
  lines: lineageTree,
});

export const risk = defineRead({
  description: "Explain an entity's risk, and propose a next step that can be undone",
  args: { id: ID, "as-of": { type: "string", valueHint: "TIME", description: "Judge freshness as of this time" } },
  ask: (reader, args, id) => reader.risk(id, { as_of: timeOf(args["as-of"], "--as-of") }),
  lines: (answer, { screen }) => riskNote(answer, screen),
});

export const quality = defineRead({
  description: "Measure how complete and consistent the ontology is",
  args: {},
  ask: (reader) => reader.quality(),
  lines: (answer, { screen }) => qualityLines(answer, screen),
});
