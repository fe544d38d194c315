import { resolve } from "node:path";
import { type CommandDef, defineCommand, type ParsedArgs } from "citty";
import type { Store } from "../db/mod.ts";
import {
  type ActivityFilter,
  checkIndicators,
  rollUpActivity,
  spellDecisions,
  streamActivity,
} from "../src/app/activity.ts";
import { cannotRead, readTextFile } from "../src/base/files/mod.ts";
import { UsageError } from "../src/base/mod.ts";
import { GUARD_DECISIONS, OUTCOMES, type Rollup } from "../src/contracts/mod.ts";
import { listRuntimes, parseHost } from "../src/findings/activity/mod.ts";
import { defineTool, parseCount, parseTimeFlag, parseWord, parseWords, runTool } from "../src/interfaces/cli/mod.ts";
import {
  callsResult,
  indicatorsResult,
  parseFormat,
  rollupResult,
} from "../src/interfaces/cli/views/activity-results.ts";

/** A table is for a person, so it stops here unless `--limit` is given. */
const TABLE_ROWS = 100;

const TEXT = {
  text: {
    type: "positional",
    required: false,
    valueHint: "...",
    description: "Only calls with this text, in any letter case",
  },
} as const;

const SCOPE = {
  tool: { type: "string", valueHint: "NAME", description: "Only calls of this tool" },
  runtime: { type: "string", valueHint: "NAME", description: "Only calls of this runtime" },
  project: {
    type: "string",
    valueHint: "FOLDER",
    description: "Only sessions started in this folder or under it, by path or name",
  },
  session: {
    type: "string",
    valueHint: "SESSION",
    description: "Only this session and its sub-agents, by its key or a prefix of its ID",
  },
  outcome: { type: "string", valueHint: "WORD,...", description: OUTCOMES.join(", ") },
  since: { type: "string", valueHint: "TIME", description: "From a date, a time, or 24h or 7d ago" },
  until: { type: "string", valueHint: "TIME", description: "Before a date, a time, or 24h or 7d ago" },
  format: { type: "string", valueHint: "FORMAT", description: "table (the default), csv, jsonl or json" },
} as const;

const FILTERS = {
  ...TEXT,
  host: {
    type: "string",
    valueHint: "HOST",
    description: "Only calls to this host or its subdomains, or to this CIDR range",
  },
  path: { type: "string", valueHint: "PATH", description: "Only calls that touched this path or what lies under it" },
  guard: {
    type: "string",
    valueHint: "[WORD],...",
    description: `Only calls that the guard acted on: ${GUARD_DECISIONS.join(", ")}. Without a word, all of these`,
  },
  ...SCOPE,
  limit: {
    type: "string",
    valueHint: "N",
    description: `List at most this many (default: ${TABLE_ROWS} in a table, or else all)`,
  },
} as const;

/** `.` and `../app` mean the user's own folders. Any other relative path is looked for in every folder. */
function resolveDots(path: string | undefined): string | undefined {
  return path !== undefined && /^\.\.?(?:\/|$)/.test(path) ? resolve(path) : path;
}

function parseScope(args: ParsedArgs<typeof SCOPE>, store: Store): ActivityFilter {
  const { tool, session } = args;
  const runtime = args.runtime && parseWord(args.runtime, listRuntimes(store), "runtime");
  const [since, until] = [parseTimeFlag(args.since, "--since"), parseTimeFlag(args.until, "--until")];
  if ((since ?? -Infinity) >= (until ?? Infinity)) throw new UsageError("--since must be before --until.");
  const outcomes = parseWords(args.outcome, OUTCOMES, "outcome");
  return { tool, runtime, session, project: resolveDots(args.project), outcomes, since, until };
}

function parseFilter(args: ParsedArgs<typeof FILTERS>, store: Store): ActivityFilter {
  const { host } = args;
  if (host !== undefined && !parseHost(host)) {
    throw new UsageError(`Cannot use "${host}" for --host: it takes a host name, an address or a CIDR range.`);
  }
  const guard = parseWords(spellDecisions(args.guard), GUARD_DECISIONS, "decision");
  return { ...parseScope(args, store), text: args._.join(" "), host, path: resolveDots(args.path), guard };
}

function parseLimit(typed: string | undefined, format: string): number | undefined {
  return parseCount(typed, "--limit") ?? (format === "table" ? TABLE_ROWS : undefined);
}

const search = defineTool({
  description: "Search all tool calls, newest first",
  args: FILTERS,
  run(args, context) {
    const [filter, format] = [parseFilter(args, context.store), parseFormat(args.format, context)];
    return callsResult(context, streamActivity(context, filter, parseLimit(args.limit, format)), format);
  },
});

function defineRollup(rollup: Rollup, description: string): CommandDef {
  return defineTool({
    description,
    args: {
      ...FILTERS,
      new: { type: "boolean", description: "Only what is new since --since, or in the last 7 days" },
    },
    run(args, context) {
      const [filter, format] = [parseFilter(args, context.store), parseFormat(args.format, context)];
      const limit = parseLimit(args.limit, format) ?? Number.MAX_SAFE_INTEGER;
      const page = rollUpActivity(context, rollup, { ...filter, onlyNew: args.new, limit: Math.max(limit, 1) });
      return rollupResult(context, { ...page, items: page.items.slice(0, limit) }, { rollup, format });
    },
  });
}

const indicators = defineTool({
  description: "Find the sessions that touched a list's domains, addresses, URLs, packages or paths",
  args: {
    file: {
      type: "positional",
      required: true,
      description: "A file with an indicator on each line, or - for the standard input",
    },
    ...SCOPE,
  },
  run(args, context) {
    const [filter, format] = [parseScope(args, context.store), parseFormat(args.format, context)];
    const list = readTextFile(args.file === "-" ? "/dev/stdin" : args.file, { allowsPipe: true, lossy: true });
    const result = checkIndicators(context, list, filter);
    if (result.checked === 0) {
      const [first] = result.skipped;
      throw cannotRead(args.file, `it holds no indicator${first ? ` (line ${first.line}: ${first.reason})` : ""}`);
    }
    return indicatorsResult(context, result, { file: args.file, format });
  },
});

export const activity = defineCommand({
  meta: { description: "Search everything that the agents did, and total it by host, file, tool or package" },
  subCommands: {
    search,
    hosts: defineRollup("hosts", "List the hosts that were contacted, the most called first"),
    files: defineRollup("files", "List the files and folders that were touched, the most called first"),
    tools: defineRollup("tools", "List the tools that were used, the most called first"),
    packages: defineRollup("packages", "List the packages that were installed or run, the most called first"),
    indicators,
  },
});

if (import.meta.main) await runTool(activity, "activity");
