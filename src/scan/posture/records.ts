/** Makes the events by which the rules see what is configured. Each item has a thread, and so a finding, of its own. */
import { isWithin } from "../../base/files/mod.ts";
import { formatTime, shorten, visible } from "../../base/mod.ts";
import type { CapabilityKind, Effect, StoredEvent } from "../../contracts/mod.ts";
import { ANALYSER_VERSION } from "../../detection/analyser/mod.ts";
import { agentName, type ConfiguredItemRow } from "../../findings/mod.ts";
import { hashOf } from "./definition.ts";

const TOOL = "configuration";
const NAME_LENGTH = 60;

/** Stands for the record of an item that has no effects, and so needs no event. */
export const NO_EVENT = "";

export const KIND_NAMES: Record<CapabilityKind, string> = {
  mcp_server: "MCP server",
  skill: "skill",
  plugin: "plugin",
  hook: "hook",
  setting: "setting",
};

/** An item's or a place's row. */
interface Subject {
  id: string;
  runtime: string;
  home: string;
  file: string;
}

export function describeFile({ runtime, home, file }: Subject): string {
  return `${agentName(runtime)}, ${visible(isWithin(file, home) && home !== "/" ? `~${file.slice(home.length)}` : file)}`;
}

/** Such as "hook Stop in Claude Code, ~/.claude/settings.json". */
export function describeItem(row: ConfiguredItemRow): string {
  return `${KIND_NAMES[row.kind]} ${visible(shorten(row.name, NAME_LENGTH))} in ${describeFile(row)}`;
}

/** The events of one scan. */
export class Records {
  readonly events: StoredEvent[] = [];
  readonly time = Date.now();
  readonly #run: number;

  constructor(run: number) {
    this.#run = run;
  }

  /** Returns the event's ID. */
  add(
    { id: subject, runtime, file }: Subject,
    summary: string,
    effects: Effect[],
    mends: string | null = null,
  ): string {
    const id = hashOf(subject, this.#run, this.time, this.events.length);
    this.events.push({
      ...{ id, runtime, session: null, session_key: null, thread: `${TOOL} ${subject}`, kind: "record" },
      ...{ time: formatTime(this.time), locator: file, tool: TOOL, summary, outcome: "succeeded", reason: null },
      ...{ counted: false, refers_to: mends, effects, analyser: ANALYSER_VERSION },
    });
    return id;
  }

  /** Resolves the finding of the subject's record, if it has one. */
  mend(subject: Subject & { record: string | null }, summary: string): void {
    if (subject.record !== null && subject.record !== NO_EVENT) this.add(subject, summary, [], subject.record);
  }
}
