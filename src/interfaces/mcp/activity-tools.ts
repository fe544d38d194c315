/** The tools that search all calls and roll them up. Their filters are those of the routes. */
import { Type } from "@sinclair/typebox";
import { parseActivityQuery, rollUpActivity, searchActivity } from "../../app/activity.ts";
import type { Page } from "../../base/mod.ts";
import { oneOf } from "../../base/schema/mod.ts";
import { ActivityQuerySchema, ROLLUPS, RollupQuerySchema, RUNTIME_NAMES } from "../../contracts/mod.ts";
import { DEFAULT_LIMIT, LIST_TOOL } from "../../guard/agent-tools/mod.ts";
import { choice } from "./arguments.ts";
import { defineTool, type Reader, type Tool } from "./tool.ts";

const MAX_OFFSET = 1000;
const REACH = "The reply's reach says how far back the records go.";

/** Not the routes' cursor, which encodes a name that an attacker chose, and which a model would have to copy exactly. */
const PAGING = {
  limit: Type.Optional(Type.Integer(LIST_TOOL.properties.limit)),
  offset: Type.Optional(
    Type.Integer({ minimum: 0, maximum: MAX_OFFSET, description: "The next_offset of a reply that was truncated" }),
  ),
};

/** A guess such as "claude" must be an error, and not an empty answer. */
const runtime = choice({ enum: Object.keys(RUNTIME_NAMES), description: "Only calls of this agent" });

const search = defineTool({
  name: "secops_search_activity",
  title: "Search agents' calls",
  description: `Search all the tool calls that AI agents made on this machine, the newest first. ${REACH}`,
  input: Type.Object({ ...Type.Omit(ActivityQuerySchema, ["q", "cursor"]).properties, runtime, ...PAGING }),
  answer(reader, { limit = DEFAULT_LIMIT, offset = 0, ...query }) {
    const { items, ...page } = searchActivity(reader, parseActivityQuery(query), { limit: offset + limit });
    const calls = items.map(({ event_id: _id, locator: _locator, ...call }) => call);
    return fitPage(reader, { items: calls, ...page }, offset);
  },
});

const count = defineTool({
  name: "secops_count_activity",
  title: "Count agents' calls by host, file, tool or package",
  description: `The hosts, files, tools or packages that AI agents used on this machine, the most used first, and which of them are new. ${REACH}`,
  input: Type.Object({
    by: { ...oneOf(ROLLUPS), description: "What to count the calls by" },
    ...Type.Omit(RollupQuerySchema, ["q", "cursor"]).properties,
    runtime,
    ...PAGING,
  }),
  answer(reader, { by, new: onlyNew, limit = DEFAULT_LIMIT, offset = 0, ...query }) {
    const page = rollUpActivity(reader, by, { ...parseActivityQuery(query), onlyNew, limit: offset + limit });
    return fitPage(reader, page, offset);
  },
});

export const ACTIVITY_TOOLS: Tool[] = [search, count];

/** As many items from `offset` on as fit in a reply, so that `next_offset` skips none. */
function fitPage({ fits }: Reader, { items, next_cursor, ...totals }: Page<object>, offset: number): object {
  for (let end = items.length; ; end = offset + Math.floor((end - offset) * 0.75)) {
    const hasMore = end < items.length || next_cursor !== null;
    const more = hasMore && { truncated: true, next_offset: end <= MAX_OFFSET ? end : null };
    const answer = { items: items.slice(offset, end), ...totals, ...more };
    if (end - offset <= 1 || fits(answer)) return answer;
  }
}
