import { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { AGENT_DATABASE, agentDatabase, appendRows } from "../../openclaw-database.ts";
import { call, type Entry, header, prompt, result, SESSIONS } from "../../openclaw-records.ts";
import type { Scratch } from "../../scratch.ts";
import type { Format, Session, Step } from "../format.ts";

const DETAILS = {
  succeeded: { status: "completed", exitCode: 0 },
  failed: { status: "completed", exitCode: 1 },
  denied: { status: "blocked", reason: "Not on a Friday" },
};

function entry(step: Step): Entry {
  if (step.kind === "call") return call(step.id, "exec", { command: step.command });
  if (step.kind === "result") return result(step.id, step.output, { details: DETAILS[step.outcome] });
  const file = step.attachment && `\n\n<file name="${step.attachment.path}">\n${step.attachment.content}\n</file>`;
  return prompt(step.id, step.text + (file ?? ""));
}

function entries({ id, cwd, model, steps }: Session): Entry[] {
  const at = (step: Step, fields: Entry): Entry => ({ ...fields, timestamp: new Date(step.time).toISOString() });
  return [
    at(steps[0], header(id, cwd)),
    at(steps[0], { type: "model_change", id: "m", modelId: model }),
    ...steps.map((step) => at(step, entry(step))),
  ];
}

/** Appends the entries that are new. If an earlier one has changed, it replaces them all under a new generation. */
function writeDatabase(home: Scratch, session: Session): string {
  const path = home.at(`.openclaw/${AGENT_DATABASE}`);
  using database = existsSync(path) ? new Database(path) : agentDatabase(path);
  const wanted = entries(session);
  const stored = database.query("SELECT event_json FROM transcript_events WHERE session_id = ? ORDER BY seq");
  const rows = stored.values(session.id);
  const isContinued = rows.every(([json], index) => json === JSON.stringify(wanted[index]));
  if (!isContinued) {
    database.run("DELETE FROM transcript_events WHERE session_id = ?", [session.id]);
    database.run("REPLACE INTO transcript_rewrite_watermarks VALUES (?, ?)", [session.id, `after-${rows.length}`]);
  }
  appendRows(database, session.id, wanted.slice(isContinued ? rows.length : 0));
  return path;
}

export const formats: Format[] = [
  {
    name: "OpenClaw, a file",
    runtime: "openclaw",
    storage: "lines",
    lacks: ["version"],
    write: (home, session) => home.write(`.openclaw/${SESSIONS}/${session.id}.jsonl`, entries(session)),
  },
  { name: "OpenClaw, a database", runtime: "openclaw", storage: "database", lacks: ["version"], write: writeDatabase },
];
