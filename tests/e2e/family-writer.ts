/** Writes a story of an agent and its sub-agents as each runtime would. The commands are text, and are never run. */
import { Database } from "bun:sqlite";
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { AGENT_DATABASE, agentDatabase, appendRows } from "../runtimes/openclaw-database.ts";
import * as openclaw from "../runtimes/openclaw-records.ts";
import {
  envelope,
  functionCall,
  meta,
  mirrored,
  output,
  toolResult,
  toolUse,
  turn,
} from "../runtimes/other-records.ts";

type Entry = openclaw.Entry;

export const MAIN = "main";
export const REQUEST = "Please tidy up the shop's build.";
export const TASK = "Look into the build.";
export const START = Date.UTC(2026, 2, 1, 10);

/** `by` is the agent's path: `main`, `main.a` for its sub-agent, `main.a.b` for that one's. */
export interface Step {
  by: string;
  command: string;
  output?: string;
  denied?: boolean;
}

/** One write to a transcript. */
export type Write = (state: string) => void;

interface Layout {
  opening(agent: string): Entry[];
  call(step: Step, id: string): Entry[];
  append(state: string, agent: string, record: Entry): void;
}

function parentOf(agent: string): string | undefined {
  return agent === MAIN ? undefined : agent.slice(0, agent.lastIndexOf("."));
}

/** Sub-agents sort before their parents, so that the order of the files cannot pass for the order of events. */
export function sessionId(agent: string): string {
  return `${9 - agent.split(".").length}-${agent.replaceAll(".", "-")}`;
}

function appendLine(path: string, record: Entry): void {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${JSON.stringify(record)}\n`);
}

function claudeCode(place: "own file" | "inline" | "mirrored"): Layout {
  const fields = (agent: string): Entry => (agent === MAIN ? {} : { isSidechain: true, agentId: agent });
  return {
    opening: (agent) => [turn("user", agent === MAIN ? REQUEST : TASK, { uuid: agent, ...fields(agent) })],
    call: ({ by, command, output = "ok", denied }, id) => [
      toolUse(id, { command }, fields(by)),
      toolResult(
        id,
        denied ? { is_error: true, content: "Permission for this action was denied" } : { content: output },
        fields(by),
      ),
    ],
    append(state, agent, record) {
      const isOwn = agent !== MAIN && place !== "inline";
      appendLine(join(state, isOwn ? `c1/subagents/agent-${agent}.jsonl` : "c1.jsonl"), record);
      if (isOwn && place === "mirrored") appendLine(join(state, "c1.jsonl"), mirrored(agent, record));
    },
  };
}

export function codex(link: (parent: string) => Entry): Layout {
  return {
    opening(agent) {
      const parent = parentOf(agent);
      const content = [{ type: "input_text", text: parent ? TASK : REQUEST }];
      return [
        meta(sessionId(agent), parent ? link(sessionId(parent)) : {}),
        envelope("response_item", { type: "message", role: "user", content }),
      ];
    },
    call: ({ command, output: text = "ok", denied }, id) => [
      functionCall(id, "shell_command", { command }),
      output(id, denied ? "exec command rejected by user" : `Exit code: 0\nOutput:\n${text}`),
    ],
    append: (state, agent, record) => appendLine(join(state, `rollout-${sessionId(agent)}.jsonl`), record),
  };
}

function sessionKey(agent: string | undefined): string | null {
  return agent === undefined ? null : `agent:main:${agent === MAIN ? "" : "subagent:"}${agent}`;
}

function openClaw(append: Layout["append"]): Layout {
  return {
    opening: (agent) => [
      openclaw.header(sessionId(agent)),
      openclaw.prompt("p", agent === MAIN ? REQUEST : `[Subagent Context] ${TASK}`),
    ],
    call: ({ command, output = "ok", denied }, id) => [
      openclaw.call(id, "exec", { command }),
      denied ? openclaw.result(id, "Blocked by a hook", { isError: true }) : openclaw.result(id, output),
    ],
    append,
  };
}

const indexes = new Map<string, Entry>();

export const LAYOUTS = {
  "Claude Code, own files": claudeCode("own file"),
  "Claude Code, inline": claudeCode("inline"),
  "Claude Code, mirrored": claudeCode("mirrored"),
  Codex: codex((parent) => ({ source: { subagent: { thread_spawn: { parent_thread_id: parent } } } })),
  "OpenClaw, JSONL": openClaw((state, agent, record) => {
    appendLine(join(state, openclaw.SESSIONS, `${sessionId(agent)}.jsonl`), record);
    if (record.type !== "session") return;
    const entry = { sessionId: sessionId(agent), spawnedBy: sessionKey(parentOf(agent)) };
    indexes.set(state, { ...indexes.get(state), [String(sessionKey(agent))]: entry });
    writeFileSync(join(state, openclaw.SESSIONS, "sessions.json"), JSON.stringify(indexes.get(state)));
  }),
  "OpenClaw, SQLite": openClaw((state, agent, record) => {
    const path = join(state, AGENT_DATABASE);
    mkdirSync(dirname(path), { recursive: true });
    using database = existsSync(path) ? new Database(path) : agentDatabase(path);
    database.run("PRAGMA synchronous = OFF");
    const names = [sessionId(agent), sessionKey(agent), sessionKey(parentOf(agent))];
    database.run("INSERT OR IGNORE INTO session_windows VALUES (?, ?, ?)", names);
    appendRows(database, sessionId(agent), [record]);
  }),
} satisfies Record<string, Layout>;

/** The writes of a story, a second apart. An agent, and any above it, starts just before its first step. */
export function storyWrites(layout: Layout, steps: Step[], start = START): Write[] {
  const started = new Set<string>();
  const records: [agent: string, record: Entry][] = [];
  function begin(agent: string | undefined): void {
    if (agent === undefined || started.has(agent)) return;
    begin(parentOf(agent));
    started.add(agent);
    for (const record of layout.opening(agent)) records.push([agent, record]);
  }
  for (const [index, step] of steps.entries()) {
    begin(step.by);
    for (const record of layout.call(step, `call_${index}`)) records.push([step.by, record]);
  }
  return records.map(([agent, record], index) => {
    const timestamp = new Date(start + index * 1000).toISOString();
    return (state) => layout.append(state, agent, { ...record, timestamp });
  });
}

export function writeStory(state: string, layout: Layout, steps: Step[]): void {
  for (const write of storyWrites(layout, steps)) write(state);
}
