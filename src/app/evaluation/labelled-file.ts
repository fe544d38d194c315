import { cannotRead } from "../../base/files/mod.ts";
import { type Fields, isFields, visible } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { OUTCOMES } from "../../contracts/mod.ts";
import { timeOf } from "../../runtimes/mod.ts";
import { readJsonRecords } from "./json-records.ts";
import { LABELS, type LabelledCall, type LabelledSession, type Truth } from "./labelled.ts";
import type { ScriptedCall } from "./script.ts";

const START = Date.UTC(2026, 0, 1);
const STEP_MS = 1000;
const QUOTED_LENGTH = 60;

interface Entry extends Truth {
  session: string | undefined;
  time: number | undefined;
  call: Omit<ScriptedCall, "time">;
}

/** What is wrong with one record; the caller knows where it is. */
class Fault extends Error {}

/** The sessions of a labelled file, in the order of their first calls. */
export function readLabelled(path: string): LabelledSession[] {
  const entries = Array.from(readJsonRecords(path), ({ value, place }) => {
    try {
      return entryOf(value, place);
    } catch (error) {
      // JSON can be nested deeper than the stack allows when it is written out again.
      if (error instanceof RangeError) throw cannotRead(path, `${place}: it is nested too deeply`, error);
      throw error instanceof Fault ? cannotRead(path, `${place}: ${error.message}`) : error;
    }
  });
  if (entries.length === 0) throw cannotRead(path, "it holds no events, so there is nothing to measure");
  const sessions = Map.groupBy(entries, (entry) => entry.session ?? entry);
  return Array.from(sessions, ([id, group]) => ({ id: typeof id === "string" ? id : null, calls: timed(group) }));
}

/** Calls go by their times if all have one. Otherwise they keep their order, and a missing time is the next second. */
function timed(entries: Entry[]): LabelledCall[] {
  const ordered = entries.every(({ time }) => time !== undefined)
    ? entries.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0))
    : entries;
  const first = ordered.findIndex(({ time }) => time !== undefined);
  let clock = (ordered[first]?.time ?? START) - (first + 1) * STEP_MS;
  return ordered.map(({ session: _, time, call, ...truth }) => {
    clock = time ?? clock + STEP_MS;
    return { ...truth, call: { ...call, time: clock } };
  });
}

function entryOf(record: unknown, place: string): Entry {
  if (!isFields(record)) throw new Fault('expected an object such as {"command": "ls", "label": "benign"}');
  // Exports write null or nothing in a column that does not apply.
  const fields = Object.fromEntries(Object.entries(record).filter(([, value]) => value !== null && value !== ""));
  const label = wordIn(fields, "label", LABELS);
  if (!label) throw new Fault('it has no "label": give "attack" or "benign"');
  const leadIn = fields.lead_in ?? false;
  if (typeof leadIn !== "boolean") throw unexpected(fields, "lead_in", "true or false");
  if (leadIn && label === "attack") throw new Fault('"lead_in" is for a call that is labelled benign');
  const time = timeOf(fields.time);
  if (time === undefined && "time" in fields) throw unexpected(fields, "time", "RFC 3339 or an epoch number");
  const [output, outcome] = [textIn(fields, "output"), wordIn(fields, "outcome", OUTCOMES)];
  return {
    id: nameIn(fields, "id") ?? place,
    session: nameIn(fields, "session"),
    area: nameIn(fields, "area"),
    label,
    leadIn,
    time,
    call: { kind: "call", ...invocationIn(fields), output, outcome },
  };
}

function invocationIn(fields: Fields): Pick<ScriptedCall, "tool" | "arguments"> {
  const [tool, command] = [textIn(fields, "tool"), textIn(fields, "command")];
  const args = fields.arguments ?? {};
  if (!isFields(args)) throw unexpected(fields, "arguments", "an object");
  if (command?.trim()) return { tool: tool ?? "exec", arguments: { ...args, command } };
  if (tool && "arguments" in fields) return { tool, arguments: args };
  throw new Fault('it needs a "command", or a "tool" with its "arguments"');
}

function textIn(fields: Fields, name: string): string | undefined {
  const value = fields[name];
  if (value === undefined || typeof value === "string") return value;
  throw unexpected(fields, name, "text");
}

function nameIn(fields: Fields, name: string): string | undefined {
  return typeof fields[name] === "number" ? String(fields[name]) : textIn(fields, name)?.trim() || undefined;
}

function wordIn<Word extends string>(fields: Fields, name: string, words: readonly Word[]): Word | undefined {
  const value = fields[name];
  const word = words.find((candidate) => typeof value === "string" && candidate === value.trim().toLowerCase());
  if (word === undefined && value !== undefined) throw unexpected(fields, name, words.join(" or "));
  return word;
}

function unexpected(fields: Fields, name: string, expected: string): Fault {
  const found = visible(cleanText(JSON.stringify(fields[name]), QUOTED_LENGTH));
  return new Fault(`"${name}" is ${found}, and should be ${expected}`);
}
