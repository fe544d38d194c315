import { defineCommand } from "citty";
import { readTimeline } from "../src/app/sessions.ts";
import { defineTool, parseCount, parseTimeFlag, runTool } from "../src/interfaces/cli/mod.ts";
import { sessionListResult, timelineResult } from "../src/interfaces/cli/views/session-views.ts";

const CONTEXT_EVENTS = 10;

const list = defineTool({
  description: "List the sessions that were read, most recently active first",
  args: {
    runtime: { type: "string", valueHint: "NAME", description: "Only sessions of this runtime" },
    since: { type: "string", valueHint: "TIME", description: "Active since a date, a time, or 24h or 7d ago" },
    limit: { type: "string", valueHint: "N", description: "List at most this many" },
  },
  run: (args, context) =>
    sessionListResult(context, {
      runtime: args.runtime,
      since: parseTimeFlag(args.since, "--since"),
      limit: parseCount(args.limit, "--limit"),
    }),
});

const show = defineTool({
  description: "Show a session's timeline, or the part of it around a finding",
  args: {
    id: {
      type: "positional",
      required: true,
      description: "A session's key, its ID or a unique prefix of its ID; or a finding's ID, starting with OCF-",
    },
    context: {
      type: "string",
      valueHint: "N",
      description: `How many events to show before and after a finding (default: ${CONTEXT_EVENTS})`,
    },
  },
  run(args, context) {
    const around = parseCount(args.context, "--context") ?? CONTEXT_EVENTS;
    return timelineResult(context, readTimeline(context, args.id, around));
  },
});

export const sessions = defineCommand({
  meta: { description: "See what the agents did, session by session" },
  subCommands: { list, show },
});

if (import.meta.main) await runTool(sessions, "sessions");
