/** Counts the calls that sessions made to MCP servers and skills, and so to the plugins that bring them. */
import { basename, dirname } from "node:path";
import { type Store, tables } from "../../../db/mod.ts";
import { fieldsOf, formatTime, listOf, parseJson } from "../../base/mod.ts";
import { CONFIGURATION_FORMATS, type ConfiguredItem, chooseForProject, findCalledServer } from "../../runtimes/mod.ts";

const SKILL_TOOLS = ["Skill", "skill", "activate_skill"];
const SKILL_ARGUMENT = /"(?:skill|name|command)":"\/?([^"\\\s]{1,200})/;
/** How Claude Code and Codex record a skill that the user started by its name. */
const SKILL_PROMPT = /<command-name>\/?([^<]{1,200})<|^\s*<skill>\s*<name>([^<]{1,200})</;

export const USES = `
  SELECT sessions.runtime, sessions.id AS session, project, kind, tool, count(*) AS calls, max(time) AS time,
    iif(instr(tool, '__'), '', summary) AS text, iif(instr(tool, '__'), NULL, effects) AS touched
  FROM events CROSS JOIN threads ON threads.id = thread_id CROSS JOIN sessions ON sessions.id = session_id
  WHERE ${tables.MAY_USE_CAPABILITY}
  GROUP BY sessions.id, tool, text`;

interface UseRow {
  runtime: string;
  session: number;
  project: string | null;
  kind: "call" | "prompt";
  tool: string;
  calls: number;
  time: number;
  text: string;
  touched: string | null;
}

interface Tally {
  calls: number;
  sessions: Set<number>;
  time: number;
  tools: Set<string>;
}

/** Something that was used, and that no file sets. */
export interface UnconfiguredItem {
  runtime: string;
  kind: "mcp_server" | "skill";
  name: string;
}

export type Usage = Map<ConfiguredItem | UnconfiguredItem, Tally>;

export function describeUse(tally: Tally | undefined): { calls: number; sessions: number; last_used: string | null } {
  return {
    calls: tally?.calls ?? 0,
    sessions: tally?.sessions.size ?? 0,
    last_used: tally ? formatTime(tally.time) : null,
  };
}

/** The names of the skills that a row used. A slash command or a file need not be a skill, so those are not `isCertain`. */
function findSkillNames({ runtime, kind, tool, text, touched }: UseRow): { name: string; isCertain: boolean }[] {
  const isCall = kind === "call" && SKILL_TOOLS.includes(tool);
  if (isCall || kind === "prompt") {
    const name = (isCall ? SKILL_ARGUMENT : SKILL_PROMPT).exec(text)?.slice(1).find(Boolean);
    return name === undefined ? [] : [{ name, isCertain: isCall }];
  }
  if (!CONFIGURATION_FORMATS.get(runtime)?.readsSkills) return [];
  return listOf(parseJson(touched ?? ""))
    .map(fieldsOf)
    .flatMap(({ kind, target }) =>
      kind === "read" && typeof target === "string" && /skills\/.+\/SKILL\.md$/.test(target)
        ? { name: basename(dirname(target)), isCertain: false }
        : [],
    );
}

function skillNames(item: ConfiguredItem): string[] {
  const names = item.kind === "skill" ? [item.name, basename(item.folder, ".md")] : [];
  return item.plugin ? [...names, ...names.map((name) => `${item.plugin}:${name}`)] : names;
}

/** Only the calls that retention has kept are counted. A call that failed or was denied counts too. */
export function readUsage(store: Store, items: ConfiguredItem[]): Usage {
  const usage: Usage = new Map();
  const groups = Map.groupBy(items, ({ runtime, kind }) => `${runtime} ${kind}`);
  const unconfigured = new Map<string, UnconfiguredItem>();
  const servers = new Map<string, ReturnType<typeof findCalledServer<ConfiguredItem>>>();
  const itemsOf = ({ runtime }: UseRow, kind: ConfiguredItem["kind"]) => groups.get(`${runtime} ${kind}`) ?? [];

  function unconfiguredItem(item: UnconfiguredItem): UnconfiguredItem {
    return unconfigured.getOrInsert(JSON.stringify(item), item);
  }

  function count(item: ConfiguredItem | UnconfiguredItem, row: UseRow, tool?: string): void {
    const tally = usage.getOrInsert(item, { calls: 0, sessions: new Set(), time: row.time, tools: new Set() });
    tally.calls += row.calls;
    tally.sessions.add(row.session);
    tally.time = Math.max(tally.time, row.time);
    if (tool) tally.tools.add(tool);
    const from = "plugin" in item ? item.plugin : undefined;
    const plugin =
      from &&
      chooseForProject(
        itemsOf(row, "plugin").filter(({ name }) => name === from),
        row.project,
      );
    if (plugin) count(plugin, row);
  }

  using statement = store.sqlite.prepare<UseRow, []>(USES);
  for (const row of statement.iterate()) {
    const { runtime } = row;
    const called = servers.getOrInsertComputed(`${runtime} ${row.tool} ${row.project}`, () =>
      findCalledServer(itemsOf(row, "mcp_server"), row),
    );
    if (called)
      count(called.server ?? unconfiguredItem({ runtime, kind: "mcp_server", name: called.name }), row, called.tool);
    for (const { name, isCertain } of findSkillNames(row)) {
      const skill = chooseForProject(
        itemsOf(row, "skill").filter((item) => skillNames(item).includes(name)),
        row.project,
      );
      if (skill || isCertain) count(skill ?? unconfiguredItem({ runtime, kind: "skill", name }), row);
    }
  }
  return usage;
}
