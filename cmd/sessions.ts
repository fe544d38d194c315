import { defineCommand } from "citty";
import { INVENTORY } from "../src/contracts/mod.ts";
import {
  eventsAround,
  findSession,
  listSessions,
  readFinding,
  resolveFindingId,
  sessionEvents,
  storedCalls,
} from "../src/findings/mod.ts";
import { defineTool, parseCount, parseTimeFlag, runTool } from "../src/interfaces/cli/mod.ts";
import { sessionHeading, sessionTable, timeline } from "../src/interfaces/cli/views/session-views.ts";

const CONTEXT_EVENTS = 10;

const list = defineTool({
  description: "List the sessions that were read, the last active first",
  args: {
    runtime: { type: "string", valueHint: "NAME", description: "Of this runtime only" },
    since: { type: "string", valueHint: "TIME", description: "Active since a date, a time, or 24h or 7d ago" },
    limit: { type: "string", valueHint: "N", description: "At most this many" },
  },
  run(args, context) {
    const filter = {
      runtime: args.runtime?.toLowerCase(),
      since: parseTimeFlag(args.since, "--since"),
      limit: parseCount(args.limit, "--limit"),
    };
    const { store, out, log } = context;
    if (context.json) return out.jsonList("sessions", listSessions(store, filter));
    out.lines(sessionTable(listSessions(store, filter), context.screen));
    if ([...listSessions(store, { ...filter, limit: 1 })].length === 0) log.info("No sessions to show.");
  },
});

const show = defineTool({
  description: "Show a session's timeline, or the part of it around a finding",
  args: {
    id: {
      type: "positional",
      required: true,
      description: "A session's key, its ID or a unique start of that; or a finding's ID, with its OCF-",
    },
    context: {
      type: "string",
      valueHint: "N",
      description: `Events on each side of a finding (default: ${CONTEXT_EVENTS})`,
    },
  },
  run(args, context) {
    const around = parseCount(args.context, "--context") ?? CONTEXT_EVENTS;
    const { store, out, view } = context;
    const finding = /^OCF-/i.test(args.id) ? readFinding(store, resolveFindingId(store, args.id)) : undefined;
    if (finding?.runtime === INVENTORY && !context.json) {
      return out.lines([`No session had a part in it. See: ${context.command("findings", "show", finding.id)}`]);
    }
    const name = finding ? finding.session : args.id;
    const session = name === null ? null : findSession(store, name);
    const events = finding ? eventsAround(store, finding.id, around) : session ? sessionEvents(store, session) : [];
    if (context.json) return out.jsonList("events", events, session ?? { id: null, runtime: finding?.runtime });
    out.lines(session ? sessionHeading(session, view.screen) : ["The runtime's own records, outside any session"]);
    out.lines(timeline(events, view));
    const gone = session ? session.tool_calls - storedCalls(store, session) : 0;
    if (gone > 0) out.lines(["", `Calls that were pruned, and are not shown: ${gone}`]);
  },
});

export const sessions = defineCommand({
  meta: { description: "See what the agents did, session by session" },
  subCommands: { list, show },
});

if (import.meta.main) await runTool(sessions, "sessions");
